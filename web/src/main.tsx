import { QueryClientProvider } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Route, Switch } from "wouter";
import { queryClient } from "@/api";
import { FailedLoads } from "@/shell/FailedLoads";
import { HomePage } from "@/shell/HomePage";
import { ProjectPage } from "@/shell/ProjectPage";
import { ErrorBoundary, Toasts } from "@/ui";
import "./theme.css";

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Tooltip.Provider delayDuration={400} disableHoverableContent>
        <ErrorBoundary>
          <Switch>
            <Route path="/projects/:id">
              {({ id }) => <ProjectPage key={id} id={id} />}
            </Route>
            <Route component={HomePage} />
          </Switch>
        </ErrorBoundary>
        <Toasts>
          <FailedLoads />
        </Toasts>
      </Tooltip.Provider>
    </QueryClientProvider>
  </StrictMode>,
);
