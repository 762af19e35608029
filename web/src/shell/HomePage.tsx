import clsx from "clsx";
import { useEffect, type ReactNode } from "react";
import { Link, Route, Switch } from "wouter";
import { Library } from "@/features/library/Library";
import { Bin } from "@/features/projects/Bin";
import { Start } from "@/features/projects/Start";
import { Dialogs } from "@/ui";
import { TopBar } from "./TopBar";

const PAGES = [
  { href: "/", title: "Projects" },
  { href: "/scripts", title: "Scripts" },
  { href: "/bin", title: "Bin" },
];

export function HomePage(): ReactNode {
  useEffect(() => {
    document.title = "Reins";
  }, []);
  return (
    <div className="flex h-dvh flex-col">
      <TopBar>
        <nav aria-label="Pages" className="ml-3 flex gap-0.5">
          {PAGES.map(({ href, title }) => (
            <Link
              key={href}
              href={href}
              className={(active) =>
                clsx(
                  "rounded-md px-2.5 py-1 font-medium",
                  active ? "bg-hover" : "text-muted hover:text-ink",
                )
              }
            >
              {title}
            </Link>
          ))}
        </nav>
      </TopBar>
      <main className="flex min-h-0 grow flex-col overflow-y-auto">
        <Switch>
          <Route path="/scripts">
            <div className="page-column">
              <Library />
            </div>
          </Route>
          <Route path="/bin">
            <div className="page-column">
              <Bin />
            </div>
          </Route>
          <Route component={Start} />
        </Switch>
      </main>
      <Dialogs />
    </div>
  );
}
