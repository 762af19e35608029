import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Spinner } from "./Spinner";
import { Tooltip } from "./Tooltip";

const base =
  "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors select-none disabled:opacity-45";

const variants = {
  primary: "bg-accent text-on-accent shadow-card enabled:hover:brightness-110",
  secondary:
    "border border-line-strong bg-raised shadow-card enabled:hover:bg-hover",
  ghost:
    "text-muted enabled:not-aria-pressed:hover:bg-hover enabled:not-aria-pressed:hover:text-ink aria-expanded:bg-hover aria-pressed:bg-accent-soft aria-pressed:text-accent",
  danger: "bg-bad text-surface shadow-card enabled:hover:brightness-110",
};

const sizes = { sm: "h-6 px-2 text-sm", md: "h-7 px-2.5", lg: "h-9 px-4" };

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({
  variant = "secondary",
  size = "md",
  icon: Icon,
  busy = false,
  disabled,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(base, variants[variant], sizes[size], className)}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
  variant?: keyof typeof variants;
  size?: "sm" | "md";
}

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  variant = "ghost",
  size = "md",
  className,
  ...rest
}: IconButtonProps): ReactNode {
  const square = size === "sm" ? "size-6" : "size-7";
  return (
    <Tooltip text={label} shortcut={shortcut}>
      <button
        type="button"
        aria-label={label}
        className={clsx(base, variants[variant], square, className)}
        {...rest}
      >
        <Icon />
      </button>
    </Tooltip>
  );
}
