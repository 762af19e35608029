import { count } from "./format";

/** Opens the system's file picker. */
export function pickFiles(
  onPick: (files: File[]) => void,
  options: { accept?: string; multiple?: boolean } = {},
): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: true,
    ...options,
  });
  input.addEventListener("change", () => {
    if (input.files?.length) onPick([...input.files]);
  });
  input.click();
}

/** Lets the browser save what the server sends as an attachment. */
export function download(url: string): void {
  Object.assign(document.createElement("a"), {
    href: url,
    download: "",
  }).click();
}

/** The file's name, or how many there are. */
export function describeFiles(files: File[]): string {
  return files.length === 1 && files[0]
    ? files[0].name
    : count(files.length, "file");
}
