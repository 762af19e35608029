import { useMutation } from "@tanstack/react-query";
import { Laptop } from "lucide-react";
import type { ReactNode } from "react";
import { api, call } from "@/api";
import { Button, Notice } from "@/ui";
import type { Choice, Settings } from "./useModel";

/** Nothing is looked for until the button is pressed. */
export function LocalModels({
  presets,
  pick,
}: {
  presets: Settings["presets"];
  pick: (part: Partial<Choice>) => void;
}): ReactNode {
  const look = useMutation({
    mutationFn: () => call(api.POST("/api/model/local")),
  });
  return (
    <div className="flex flex-col items-start gap-2">
      <Button
        size="sm"
        icon={Laptop}
        busy={look.isPending}
        onClick={() => look.mutate()}
      >
        Look for a model on this computer
      </Button>
      <div
        role="status"
        className="flex max-h-32 max-w-full flex-wrap gap-1.5 overflow-y-auto empty:hidden"
      >
        {look.error && <Notice tone="bad">{look.error.message}</Notice>}
        {look.data?.length === 0 && (
          <p className="text-sm text-muted">
            None was found. Start Ollama, LM Studio or llama-server with a
            model, and look again.
          </p>
        )}
        {look.data?.flatMap(({ provider, base_url, models }) =>
          models.map((model) => (
            <Button
              key={`${base_url} ${model}`}
              size="sm"
              className="max-w-full"
              onClick={() =>
                pick({ provider, base_url, model, key: undefined })
              }
            >
              <span className="truncate">
                {model} in{" "}
                {presets.find((preset) => preset.provider === provider)?.name ??
                  base_url}
              </span>
            </Button>
          )),
        )}
      </div>
    </div>
  );
}
