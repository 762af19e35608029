import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useRef, useState, type ComponentProps, type ReactNode } from "react";
import { Button, IconButton } from "./Button";

const widths = { sm: "w-105", md: "w-140", lg: "w-230", xl: "w-330" };

interface FrameProps {
  width: keyof typeof widths;
  /** It holds choices, which a stray click outside must not throw away. */
  holdsWork?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** The bare window of a dialog. It is open for as long as it is mounted. */
export function DialogFrame({
  width,
  holdsWork,
  onClose,
  children,
}: FrameProps): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 bg-[rgb(12_12_18/0.4)]" />
        <Radix.Content
          aria-describedby={undefined}
          onInteractOutside={(event) => holdsWork && event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            const lost = document.activeElement === document.body;
            if (lost && opener instanceof HTMLElement) opener.focus();
          }}
          className={clsx(
            "floating fixed top-[10vh] left-1/2 flex max-h-[80vh] max-w-[94vw] -translate-x-1/2 flex-col rounded-xl",
            widths[width],
          )}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface Props {
  title: string;
  description?: ReactNode;
  width?: keyof typeof widths;
  /** Buttons, the main one last. With `type="submit"` it calls `onSubmit`, as Enter does. */
  footer?: ReactNode;
  onSubmit?: () => unknown;
  onClose: () => void;
  children?: ReactNode;
}

export function Dialog({
  title,
  description,
  width = "md",
  footer,
  onSubmit,
  onClose,
  children,
}: Props): ReactNode {
  const submitting = useRef(false);
  // A double click must not do the work twice.
  async function submit(): Promise<void> {
    if (submitting.current) return;
    submitting.current = true;
    try {
      await onSubmit?.();
    } finally {
      submitting.current = false;
    }
  }
  return (
    <DialogFrame width={width} holdsWork={Boolean(onSubmit)} onClose={onClose}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          void submit();
        }}
      >
        <div className="px-5 pt-4 pr-12 pb-3">
          <Radix.Title className="text-lg font-semibold wrap-anywhere">
            {title}
          </Radix.Title>
          {description && (
            <div className="mt-0.5 text-muted">{description}</div>
          )}
        </div>
        {children && (
          <div className="min-h-0 overflow-y-auto px-5 pt-1 pb-5">
            {children}
          </div>
        )}
        {footer && (
          <div className="flex items-center justify-end gap-2 border-t px-5 py-3">
            {footer}
          </div>
        )}
      </form>
      <IconButton
        icon={X}
        label="Close"
        onClick={onClose}
        className="absolute top-3.5 right-3.5"
      />
    </DialogFrame>
  );
}

/** The end of a footer: Cancel, then the button that submits the dialog. */
export function SubmitOrCancel({
  onCancel,
  ...submit
}: ComponentProps<typeof Button> & { onCancel: () => void }): ReactNode {
  return (
    <>
      <Button onClick={onCancel}>Cancel</Button>
      <Button type="submit" variant="primary" {...submit} />
    </>
  );
}
