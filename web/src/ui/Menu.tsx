import { ChevronRight, type LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Shortcut } from "./Shortcut";

const content =
  "floating max-h-(--radix-dropdown-menu-content-available-height) max-w-96 min-w-48 overflow-y-auto p-1";

interface MenuProps {
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({
  trigger,
  align = "start",
  children,
}: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={content}
          onCloseAutoFocus={(event) => {
            // An item may have sent the focus somewhere on purpose.
            if (document.activeElement !== document.body)
              event.preventDefault();
          }}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface PointMenuProps {
  label: string;
  at: { x: number; y: number };
  onClose: () => void;
  /** Gives the focus back, since there is no trigger to return to. */
  onClosed: () => void;
  children: ReactNode;
}

/** An open menu at a point of the window, for things drawn on a canvas. */
export function PointMenu({
  label,
  at,
  onClose,
  onClosed,
  children,
}: PointMenuProps): ReactNode {
  return (
    <Radix.Root open modal={false} onOpenChange={onClose}>
      <Radix.Trigger
        aria-label={label}
        tabIndex={-1}
        className="fixed size-0"
        style={{ left: at.x, top: at.y }}
      />
      <Radix.Portal>
        <Radix.Content
          align="start"
          collisionPadding={8}
          className={content}
          onFocusOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (document.activeElement === document.body) onClosed();
          }}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface ItemProps {
  icon?: LucideIcon;
  shortcut?: string;
  /** A few quiet words at the end of the row. */
  hint?: string;
  disabled?: boolean;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({
  icon: Icon,
  shortcut,
  hint,
  children,
  ...rest
}: ItemProps): ReactNode {
  return (
    <Radix.Item className="option" {...rest}>
      {Icon && <Icon />}
      <span className="grow truncate pr-3">{children}</span>
      {hint && <span className="shrink-0 text-sm text-faint">{hint}</span>}
      {shortcut && <Shortcut keys={shortcut} />}
    </Radix.Item>
  );
}

interface SubMenuProps {
  label: string;
  icon?: LucideIcon;
  children: ReactNode;
}

export function SubMenu({
  label,
  icon: Icon,
  children,
}: SubMenuProps): ReactNode {
  return (
    <Radix.Sub>
      <Radix.SubTrigger className="option">
        {Icon && <Icon />}
        <span className="grow">{label}</span>
        <ChevronRight />
      </Radix.SubTrigger>
      <Radix.Portal>
        <Radix.SubContent
          sideOffset={4}
          alignOffset={-5}
          collisionPadding={8}
          className={content}
        >
          {children}
        </Radix.SubContent>
      </Radix.Portal>
    </Radix.Sub>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return (
    <Radix.Label className="eyebrow truncate px-2 pt-1.5 pb-1">
      {children}
    </Radix.Label>
  );
}

export function MenuSeparator(): ReactNode {
  return (
    <Radix.Separator className="-mx-1 my-1 h-px bg-line first:hidden last:hidden [[role=separator]+&]:hidden" />
  );
}
