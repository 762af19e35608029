import { QueryClientProvider } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Route, Switch } from "wouter";
import { queryClient } from "@/api";
import { HomePage } from "@/features/home/HomePage";
import { Boundary } from "@/shell/Boundary";
import { FailedLoads } from "@/shell/FailedLoads";
import { ProjectPage } from "@/shell/ProjectPage";
import { Toasts } from "@/ui/toasts";
import "./theme.css";

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Tooltip.Provider delayDuration={400} disableHoverableContent>
        <Boundary>
          <Switch>
            <Route path="/projects/:id">
              {({ id }) => <ProjectPage key={id} id={id} />}
            </Route>
            <Route component={HomePage} />
          </Switch>
        </Boundary>
        <Toasts>
          <FailedLoads />
        </Toasts>
      </Tooltip.Provider>
    </QueryClientProvider>
  </StrictMode>,
);
