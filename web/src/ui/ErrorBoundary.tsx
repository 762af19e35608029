import { Component, type ReactNode } from "react";
import { Button } from "./Button";
import { Notice } from "./Notice";

/** Keeps a fault in one part of the page from blanking the rest. */
export class ErrorBoundary extends Component<
  { children: ReactNode },
  { error?: Error }
> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  render(): ReactNode {
    if (!this.state.error) return this.props.children;
    const retry = (
      <Button size="sm" onClick={() => this.setState({ error: undefined })}>
        Try again
      </Button>
    );
    return (
      <Notice tone="bad" className="m-2" actions={retry}>
        This part could not be shown. Your work is saved. (
        {this.state.error.message})
      </Notice>
    );
  }
}
