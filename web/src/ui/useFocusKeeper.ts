import { useEffect } from "react";

/** Menus and dialogs hand the focus back themselves within this time. */
const PATIENCE_MS = 150;

/**
 * When the control that has the focus is removed or disabled, gives the focus to the nearest
 * region around it that can take it, or else to the element that `home` selects.
 */
export function useFocusKeeper(home: string): void {
  useEffect(() => {
    let last: Element | undefined;
    let region: HTMLElement | null = null;
    let timer: number | undefined;
    const isLost = (): boolean =>
      Boolean(last && (!last.isConnected || last.matches(":disabled")));
    function recover(): void {
      timer = undefined;
      const { activeElement, body } = document;
      if (!isLost() || (activeElement !== body && activeElement !== last))
        return;
      if (document.querySelector("[role=dialog], [role=menu]")) return;
      const next = region?.isConnected
        ? region
        : document.querySelector<HTMLElement>(home);
      next?.focus({ preventScroll: true });
    }
    const observer = new MutationObserver(() => {
      if (isLost()) timer ??= window.setTimeout(recover, PATIENCE_MS);
    });
    observer.observe(document.body, {
      subtree: true,
      childList: true,
      attributeFilter: ["disabled"],
    });
    const listening = new AbortController();
    const remember = ({ target }: FocusEvent): void => {
      if (
        !(target instanceof Element) ||
        target.closest("[role=dialog], [role=menu]")
      )
        return;
      last = target;
      region = target.closest("section[tabindex]");
    };
    document.addEventListener("focusin", remember, listening);
    return () => {
      observer.disconnect();
      listening.abort();
      clearTimeout(timer);
    };
  }, [home]);
}
