import clsx from "clsx";
import {
  ArrowDown,
  ArrowUp,
  Ellipsis,
  Eye,
  ListPlus,
  Pencil,
  ToggleLeft,
  ToggleRight,
  Trash2,
} from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import type { Problem, StepView } from "@/api";
import { Slot } from "@/plugins";
import { isWaiting, useProject, useScreen, useScript } from "@/state";
import { IconButton, Menu, MenuItem, MenuSeparator } from "@/ui";
import { ProblemNotice } from "./ProblemNotice";
import { Sentence } from "./Sentence";
import { SentenceInput } from "./SentenceInput";
import { StepOrigin } from "./StepOrigin";

interface Props {
  step: StepView;
  index: number;
  total: number;
  effect?: string;
  problems: Problem[];
}

const DRAGGED = "application/x-reins-step";

export function StepRow({
  step,
  index,
  total,
  effect,
  problems,
}: Props): ReactNode {
  const { edit } = useScript();
  const through = useScreen((screen) => screen.previewThrough);
  const [typing, setTyping] = useState<"this" | "before">();
  const [over, setOver] = useState(false);
  const replace = (
    text: string,
    onError?: (error: Error) => void,
  ): Promise<unknown> => edit({ action: "replace", index, text }, onError);
  const close = (): void => setTyping(undefined);
  const row = useRef<HTMLLIElement>(null);
  const problem = problems[0]?.message;
  useEffect(() => {
    if (problem) row.current?.scrollIntoView({ block: "nearest" });
  }, [problem]);
  return (
    <li
      ref={row}
      className={clsx(
        "group/step relative rounded-lg px-1.5 py-1.5 hover:bg-canvas",
        (over || through === index) &&
          "bg-canvas ring-1 ring-accent ring-inset",
      )}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes(DRAGGED)) return;
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        setOver(false);
        const from = event.dataTransfer.getData(DRAGGED);
        if (from) void edit({ action: "move", index: Number(from), to: index });
      }}
    >
      {typing === "before" && (
        <div className="mb-2">
          <SentenceInput
            label="New step"
            initial=""
            at={index}
            onClose={close}
            onSubmit={(text, onError) =>
              edit({ action: "add", at: index, text }, onError)
            }
          />
        </div>
      )}
      <div className="flex items-start gap-2">
        <span
          draggable
          title="Drag to reorder"
          onDragStart={(event) =>
            event.dataTransfer.setData(DRAGGED, String(index))
          }
          className={clsx(
            "mt-px grid h-5 min-w-5 shrink-0 cursor-grab place-items-center rounded-full text-xs font-semibold tabular-nums",
            problems.length ? "bg-bad-soft text-bad" : "bg-hover text-muted",
          )}
        >
          {index + 1}
        </span>
        <div className="min-w-0 grow">
          {typing === "this" ? (
            <SentenceInput
              label={`Step ${index + 1}`}
              initial={step.sentence.text}
              at={index}
              onClose={close}
              onSubmit={replace}
            />
          ) : (
            <div onDoubleClick={() => setTyping("this")}>
              <Sentence
                sentence={step.sentence}
                off={step.off}
                onChange={replace}
              />
            </div>
          )}
          {(step.off || effect) && (
            <p className="text-sm text-faint">
              {step.off ? "Switched off" : effect}
            </p>
          )}
          <StepOrigin step={step} />
        </div>
        <div className={clsx("flex", typing === "this" && "hidden")}>
          <IconButton
            size="sm"
            icon={Pencil}
            label={`Edit step ${index + 1}`}
            onClick={() => setTyping("this")}
          />
          <StepMenu
            step={step}
            index={index}
            total={total}
            onInsert={() => setTyping("before")}
          />
        </div>
      </div>
      {problems.map((problem, key) => (
        <div key={key} className="mt-1.5">
          <ProblemNotice problem={problem} />
        </div>
      ))}
    </li>
  );
}

function StepMenu({
  step,
  index,
  total,
  onInsert,
}: Pick<Props, "step" | "index" | "total"> & {
  onInsert: () => void;
}): ReactNode {
  const { edit } = useScript();
  const waiting = isWaiting(useProject());
  const here = useScreen((screen) => screen.previewThrough) === index;
  return (
    <Menu
      align="end"
      trigger={
        <IconButton
          size="sm"
          icon={Ellipsis}
          label={`Menu of step ${index + 1}`}
        />
      }
    >
      {waiting && total > 1 && (
        <MenuItem
          icon={Eye}
          onSelect={() =>
            useScreen.setState({
              previewThrough: here ? undefined : index,
              pinned: false,
              previewHidden: false,
            })
          }
        >
          {here ? "Preview all steps" : "Preview up to here"}
        </MenuItem>
      )}
      <Slot name="stepMenu" props={{ step, index }} />
      <MenuItem icon={ListPlus} onSelect={onInsert}>
        Add a step before
      </MenuItem>
      <MenuItem
        icon={ArrowUp}
        disabled={index === 0}
        onSelect={() => edit({ action: "move", index, to: index - 1 })}
      >
        Move up
      </MenuItem>
      <MenuItem
        icon={ArrowDown}
        disabled={index === total - 1}
        onSelect={() => edit({ action: "move", index, to: index + 1 })}
      >
        Move down
      </MenuItem>
      <MenuSeparator />
      <MenuItem
        icon={step.off ? ToggleRight : ToggleLeft}
        onSelect={() => edit({ action: "switch", index, off: !step.off })}
      >
        Switch {step.off ? "on" : "off"}
      </MenuItem>
      <MenuItem
        icon={Trash2}
        onSelect={() => edit({ action: "remove", index })}
      >
        Delete step
      </MenuItem>
    </Menu>
  );
}
