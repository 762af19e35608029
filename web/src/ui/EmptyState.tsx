import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({
  icon: Icon,
  title,
  actions,
  children,
}: Props): ReactNode {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center px-6 py-8 text-center">
      <span className="mb-3 grid size-10 place-items-center rounded-xl border bg-raised shadow-card">
        <Icon className="size-5 text-muted" />
      </span>
      <p className="font-semibold">{title}</p>
      {children && (
        <div className="mt-1 text-balance text-muted">{children}</div>
      )}
      {actions && <div className="mt-4 flex gap-2">{actions}</div>}
    </div>
  );
}
