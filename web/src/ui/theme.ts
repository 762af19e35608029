import { useMemo } from "react";
import { create } from "zustand";

export type Theme = "light" | "dark";

const STORED = "reins.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function readPreferredTheme(): Theme {
  const stored = localStorage.getItem(STORED);
  if (stored === "light" || stored === "dark") return stored;
  return system.matches ? "dark" : "light";
}

export const useTheme = create<Theme>(readPreferredTheme);

function applyTheme(): void {
  document.documentElement.dataset.theme = readPreferredTheme();
  useTheme.setState(readPreferredTheme(), true);
}

applyTheme();
system.addEventListener("change", applyTheme);

/** Switching back to the system's theme means following the system again. */
export function toggleTheme(): void {
  const next = readPreferredTheme() === "dark" ? "light" : "dark";
  if ((next === "dark") === system.matches) localStorage.removeItem(STORED);
  else localStorage.setItem(STORED, next);
  applyTheme();
}

// prettier-ignore
const COLORS = [
  "canvas", "surface", "raised", "hover", "line", "line-strong", "ink", "muted", "faint",
  "accent", "accent-soft", "on-accent", "good", "good-soft", "warn", "warn-soft", "bad", "bad-soft",
] as const;

export type Palette = Record<(typeof COLORS)[number], string> & {
  theme: Theme;
};

/** The theme's colours as values, for drawing on a canvas. */
export function usePalette(): Palette {
  const theme = useTheme();
  return useMemo(() => {
    const style = getComputedStyle(document.documentElement);
    const colors = COLORS.map((name) => [
      name,
      style.getPropertyValue(`--color-${name}`).trim(),
    ]);
    return { ...Object.fromEntries(colors), theme } as Palette;
  }, [theme]);
}
