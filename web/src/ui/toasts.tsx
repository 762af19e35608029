import clsx from "clsx";
import { X } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { useLocation } from "wouter";
import { create } from "zustand";
import { Button, IconButton } from "./Button";
import { tones, type Tone } from "./Notice";

interface Toast {
  text: string;
  tone: Tone;
  action?: { label: string; run: () => void };
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));
const SHOWN_MS = 6000;

function dismiss(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({
    toasts: toasts.filter((t) => t !== gone),
  }));
}

/** Takes an error away, once the person has moved on from it, unless it offers a remedy. */
export function dismissError(): void {
  useToasts.setState(({ toasts }) => ({
    toasts: toasts.filter(({ tone, action }) => tone !== "bad" || action),
  }));
}

/** A passing message. An error stays until the next thing is done. */
export function toast(
  text: string,
  tone: Tone = "good",
  action?: Toast["action"],
): void {
  const added = { text, tone, action };
  useToasts.setState({ toasts: [added] });
  if (tone !== "bad") setTimeout(() => dismiss(added), SHOWN_MS);
}

/** `children` are lasting notices, which stand above the passing ones. */
export function Toasts({ children }: { children?: ReactNode }): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  const [page] = useLocation();
  useEffect(dismissError, [page]);
  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-0 bottom-12 z-60 flex flex-col items-center gap-2"
    >
      {children}
      {toasts.map((shown) => {
        const { icon: Icon, text } = tones[shown.tone];
        return (
          <div
            key={shown.text}
            role={shown.tone === "bad" ? "alert" : "status"}
            className="floating pointer-events-auto flex max-w-xl items-start gap-2 py-2 pr-2 pl-3"
          >
            <Icon className={clsx("mt-1", text)} />
            <p className="min-w-0 py-0.5 wrap-anywhere">{shown.text}</p>
            {shown.action && (
              <Button
                size="sm"
                onClick={() => {
                  dismiss(shown);
                  shown.action?.run();
                }}
              >
                {shown.action.label}
              </Button>
            )}
            <IconButton
              size="sm"
              icon={X}
              label="Dismiss"
              onClick={() => dismiss(shown)}
            />
          </div>
        );
      })}
    </div>
  );
}
