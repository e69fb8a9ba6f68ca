export interface Meter {
  name: string;
  share: number;
  figure: string;
  title?: string;
  marked?: boolean;
}

export function Meters({ caption, meters }: { caption: string; meters: Meter[] }) {
  return (
    <table class="bounds">
      <caption>{caption}</caption>
      <tbody>
        {meters.map(({ name, share, figure, title, marked }) => (
          <tr key={name} class={marked ? "limit" : ""} title={title}>
            <th scope="row">{name}</th>
            <td>
              <span class="meter" style={{ "--share": share }} />
            </td>
            <td class="figure">{figure}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
