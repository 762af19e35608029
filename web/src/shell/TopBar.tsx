import { Moon, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { IconButton, toggleTheme, useTheme } from "@/ui";

export function TopBar({
  children,
  end,
}: {
  children?: ReactNode;
  end?: ReactNode;
}): ReactNode {
  const dark = useTheme() === "dark";
  return (
    <header className="flex h-11 shrink-0 items-center gap-1 border-b bg-canvas pr-2 pl-3">
      <Link
        href="/"
        className="mr-1 flex shrink-0 items-center gap-2 rounded-md text-lg font-semibold tracking-tight"
      >
        <img src="/logo.svg" alt="" className="size-5.5" />
        Reins
      </Link>
      {children}
      <span className="grow" />
      {end}
      <IconButton
        icon={dark ? Sun : Moon}
        label={dark ? "Light theme" : "Dark theme"}
        onClick={toggleTheme}
      />
    </header>
  );
}
