/** The text of a script, a notebook or an OpenRefine recipe. Any other file holds tables. */
export async function readCode(file: File): Promise<string | undefined> {
  if (/\.py$/i.test(file.name)) return file.text();
  if (/\.ipynb$/i.test(file.name)) return withoutOutputs(await file.text());
  const isRecipe =
    /\.json$/i.test(file.name) &&
    /^\s*\[\s*\{\s*"op"\s*:\s*"core\//.test(await file.slice(0, 200).text());
  return isRecipe ? file.text() : undefined;
}

/** Pictures make up most of a notebook, and would not fit in a request. */
function withoutOutputs(notebook: string): string {
  try {
    return JSON.stringify(JSON.parse(notebook), (key, value: unknown) =>
      key === "outputs" || key === "attachments" ? undefined : value,
    );
  } catch {
    return notebook;
  }
}
