import { count } from "./format";
import { toast } from "./toasts";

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
export function download(url: string, name = ""): void {
  Object.assign(document.createElement("a"), {
    href: url,
    download: name,
  }).click();
}

/** For a file that can be refused, since a plain link would not show why. */
export async function downloadOrExplain(
  url: string,
  name: string,
): Promise<void> {
  try {
    const reply = await fetch(url);
    if (!reply.ok)
      throw new Error(((await reply.json()) as { message: string }).message);
    const href = URL.createObjectURL(await reply.blob());
    Object.assign(document.createElement("a"), {
      href,
      download: name,
    }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    toast((error as Error).message, "bad");
  }
}

/** The file's name, or how many there are. */
export function describeFiles(files: File[]): string {
  return files.length === 1 && files[0]
    ? files[0].name
    : count(files.length, "file");
}
