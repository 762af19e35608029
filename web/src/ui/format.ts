const numbers = new Intl.NumberFormat("en");
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

/** `1 row`, `1,200 rows`. */
export function count(amount: number, one: string, many = `${one}s`): string {
  return `${numbers.format(amount)} ${amount === 1 ? one : many}`;
}

/** A percentage that is never rounded to none or to all. */
export function formatPercent(part: number, whole: number): string {
  const percent = (100 * part) / Math.max(1, whole);
  if (percent > 0 && percent < 1) return "<1%";
  return percent > 99 && percent < 100 ? ">99%" : `${Math.round(percent)}%`;
}

export function formatBytes(size: number): string {
  const units = ["bytes", "kB", "MB", "GB", "TB"];
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, size)) / 3));
  const scaled = size / 1000 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 10 ? 1 : 0)} ${units[power]}`;
}

const SECONDS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

export function formatTimeAgo(time: string, now = Date.now()): string {
  const passed = (now - new Date(time).getTime()) / 1000;
  const unit = SECONDS.find(([, seconds]) => passed >= seconds);
  return unit
    ? relative.format(-Math.floor(passed / unit[1]), unit[0])
    : "just now";
}

/** The name, or else the first of `name_2`, `name_3` and so on that is not taken. */
export function unusedName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++)
    name = `${wanted}_${number}`;
  return name;
}
