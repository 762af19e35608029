import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

export const control =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2 outline-none focus:border-accent focus:ring-2 focus:ring-accent/20 disabled:opacity-50";

export function Input({
  className,
  ...rest
}: ComponentProps<"input">): ReactNode {
  return (
    <input
      autoComplete="off"
      className={clsx(control, "h-7.5", className)}
      {...rest}
    />
  );
}

export function Textarea({
  className,
  ...rest
}: ComponentProps<"textarea">): ReactNode {
  return (
    <textarea className={clsx(control, "block py-1.5", className)} {...rest} />
  );
}

/** A native select, whose children are `<option>`s. */
export function Select({
  className,
  ...rest
}: ComponentProps<"select">): ReactNode {
  return (
    <span className={clsx("relative block", className)}>
      <select
        className={clsx(control, "h-7.5 appearance-none truncate pr-7")}
        {...rest}
      />
      <ChevronDown className="pointer-events-none absolute top-2 right-2 text-faint" />
    </span>
  );
}

export function Checkbox({
  children,
  className,
  ...rest
}: ComponentProps<"input">): ReactNode {
  return (
    <label
      className={clsx("flex cursor-pointer items-center gap-2", className)}
    >
      <input
        type="checkbox"
        className="size-3.5 shrink-0 accent-accent"
        {...rest}
      />
      {children}
    </label>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A label above one control. */
export function Field({
  label,
  hint,
  className,
  children,
}: FieldProps): ReactNode {
  return (
    <div className={className}>
      <label className="block">
        <span className="mb-1 block text-sm font-medium text-muted">
          {label}
        </span>
        {children}
      </label>
      {hint && <p className="mt-1 text-sm text-faint">{hint}</p>}
    </div>
  );
}

interface SegmentedProps<T extends string> {
  label: string;
  value: T;
  options: readonly { value: T; label: string }[];
  onChange: (value: T) => void;
}

export function Segmented<T extends string>({
  label,
  value,
  options,
  onChange,
}: SegmentedProps<T>): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      className="inline-flex shrink-0 rounded-md bg-ink/6 p-0.5"
    >
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className="h-5.5 rounded-sm px-2 text-sm font-medium whitespace-nowrap text-muted aria-pressed:bg-raised aria-pressed:text-ink aria-pressed:shadow-card"
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}
