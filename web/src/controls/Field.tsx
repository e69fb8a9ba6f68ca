import { useSignal } from "@preact/signals";

interface Props {
  label: string;
  value: string | number;
  /** In characters. */
  size: number;
  /** Whether to show the label, or leave it to screen readers. */
  bare?: boolean;
  title?: string;
  placeholder?: string;
  /** Returns false for text that means nothing yet. */
  onEdit: (text: string) => unknown;
}

/** Applies each keystroke, but keeps what is being typed until focus leaves, whatever results arrive meanwhile. */
export function Field({ label, value, size, bare, title, placeholder, onEdit }: Props) {
  const typed = useSignal<{ text: string; valid: boolean }>();
  return (
    <label class="field" title={title}>
      {!bare && label}
      <input
        aria-label={label}
        aria-invalid={typed.value?.valid === false}
        value={typed.value?.text ?? value}
        placeholder={placeholder}
        spellcheck={false}
        style={{ "--size": size }}
        onInput={({ currentTarget: { value: text } }) => (typed.value = { text, valid: onEdit(text.trim()) !== false })}
        onBlur={() => (typed.value = undefined)}
        onKeyDown={(event) => ["Enter", "Escape"].includes(event.key) && event.currentTarget.blur()}
      />
    </label>
  );
}

/** An `onEdit` for a whole number of at least `least`. */
export function wholeNumber(least: number, apply: (number: number) => void): (text: string) => unknown {
  return (text) => /^\d{1,9}$/.test(text) && Number(text) >= least && apply(Number(text));
}
