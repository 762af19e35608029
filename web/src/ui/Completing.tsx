import clsx from "clsx";
import { Popover } from "radix-ui";
import {
  useId,
  useLayoutEffect,
  useRef,
  useState,
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import { Shortcut } from "./Shortcut";

export interface Completion {
  label: string;
  detail?: string;
  /** The whole text once this is accepted. */
  text: string;
}

interface Props extends Omit<
  ComponentProps<"textarea">,
  "value" | "onChange" | "ref"
> {
  value: string;
  onText: (text: string) => void;
  completions: Completion[];
  side?: "top" | "bottom";
  /** Shown under the completions, or alone. */
  footer?: ReactNode;
}

/** A text box that grows with its text and completes its end. Tab accepts; Enter does only after an arrow key. */
export function Completing({
  value,
  onText,
  completions,
  side = "bottom",
  footer,
  onKeyDown,
  onBlur,
  className,
  ...rest
}: Props): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const list = useId();
  const [active, setActive] = useState(-1);
  const [quiet, setQuiet] = useState(!rest.autoFocus);
  const shown = quiet ? [] : completions;

  useLayoutEffect(() => {
    const { current } = box;
    if (!current) return;
    current.style.height = "0";
    current.style.height = `${current.scrollHeight + current.offsetHeight - current.clientHeight}px`;
  }, [value]);
  useLayoutEffect(() => {
    const end = box.current?.value.length ?? 0;
    box.current?.setSelectionRange(end, end);
  }, []);

  function write(text: string): void {
    onText(text);
    setActive(-1);
    setQuiet(false);
  }

  function usesKey({ key, shiftKey }: KeyboardEvent): boolean {
    const chosen =
      shown[key === "Tab" && !shiftKey ? Math.max(0, active) : active];
    if (!shown.length) return false;
    if (key === "ArrowDown") setActive((active + 1) % shown.length);
    else if (key === "ArrowUp")
      setActive((active <= 0 ? shown.length : active) - 1);
    else if (key === "Escape") setQuiet(true);
    else if (chosen && (key === "Tab" || key === "Enter")) write(chosen.text);
    else return false;
    return true;
  }

  return (
    <Popover.Root open={shown.length > 0 || Boolean(footer)}>
      <Popover.Anchor asChild>
        <textarea
          ref={box}
          rows={1}
          spellCheck={false}
          value={value}
          aria-autocomplete="list"
          aria-controls={shown.length ? list : undefined}
          aria-activedescendant={shown[active] && `${list}-${active}`}
          className={clsx("block resize-none outline-none", className)}
          onChange={(event) => write(event.target.value)}
          onBlur={(event) => {
            setQuiet(true);
            onBlur?.(event);
          }}
          onKeyDown={(event) => {
            if (event.nativeEvent.isComposing) return;
            if (usesKey(event)) event.preventDefault();
            else onKeyDown?.(event);
          }}
          {...rest}
        />
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          role="presentation"
          side={side}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          onOpenAutoFocus={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onMouseDown={(event) => event.preventDefault()}
          className="floating w-(--radix-popover-trigger-width) max-w-md min-w-72 overflow-hidden"
        >
          {shown.length > 0 && (
            <ul
              id={list}
              role="listbox"
              aria-label="Completions"
              className="p-1"
            >
              {shown.map(({ label, detail, text }, index) => (
                <li
                  key={text}
                  id={`${list}-${index}`}
                  role="option"
                  aria-selected={index === active}
                  className="option hover:bg-hover"
                  onClick={() => write(text)}
                >
                  <span className="max-w-full shrink-0 truncate">{label}</span>
                  <span className="min-w-0 grow truncate text-sm text-faint">
                    {detail}
                  </span>
                  {index === Math.max(0, active) && <Shortcut keys="Tab" />}
                </li>
              ))}
            </ul>
          )}
          {footer && (
            <div className="bg-canvas px-3 py-2 text-sm text-muted not-first:border-t">
              {footer}
            </div>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
