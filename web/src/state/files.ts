import { switchTo, target } from "./scenario";

/** A file's text. Unlike `File.text`, a reader follows a UTF-16 byte-order mark. */
function read(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/\r\n?/g, "\n"));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

export async function openGpuModel(file: File): Promise<void> {
  // The name marks the model as the user's own, since no built-in one has a dot.
  switchTo("ptx", {
    model: file.name.includes(".") ? file.name : `${file.name}.config`,
    model_text: await read(file),
    set: {},
  });
}

/** A GPU's configuration becomes the model; anything else, the source. */
export function listenToDrops(): void {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  const onDrop = async (event: DragEvent) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    for (const file of files) {
      if (/\.(config|toml)$/i.test(file.name)) await openGpuModel(file);
      else switchTo(/\.ptx$/i.test(file.name) ? "ptx" : target.value, { source: await read(file) });
    }
  };
  addEventListener("drop", onDrop, { capture: true });
}
