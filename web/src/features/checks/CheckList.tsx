import clsx from "clsx";
import {
  Ellipsis,
  Pencil,
  Rows3,
  ToggleLeft,
  ToggleRight,
  Trash2,
  Wrench,
} from "lucide-react";
import { useState, type ReactNode } from "react";
import { Slot } from "@/plugins";
import { Badge, Button, IconButton, Menu, MenuItem } from "@/ui";
import { CheckInput } from "./CheckInput";
import { isAbout, isBroken, originOf, placeOf, type Finding } from "./findings";
import { useFocus } from "./focus";
import { STATUSES, StatusIcon } from "./Glyph";
import { useCheckActions } from "./useChecks";

interface Props {
  findings: Finding[];
  /** Called when a report goes to the chat. */
  onRepair: () => void;
}

/** The checks of the chosen column come first, and then all the others. */
export function CheckList({ findings, onRepair }: Props): ReactNode {
  const { place, finding: chosen } = useFocus();
  const [order] = useState(place && chosen === undefined ? place : undefined);
  const isHere = (finding: Finding): boolean =>
    Boolean(order && isAbout(finding, order));
  const rank = (finding: Finding): number =>
    Number(!isHere(finding)) * 2 + Number(!isBroken(finding));
  return (
    <ul aria-label="Checks" className="flex flex-col gap-0.5">
      {[...findings.entries()]
        .toSorted(([, a], [, b]) => rank(a) - rank(b))
        .map(([index, finding]) => (
          <CheckRow
            key={index}
            finding={finding}
            index={index}
            marked={chosen === undefined ? isHere(finding) : chosen === index}
            onRepair={onRepair}
          />
        ))}
    </ul>
  );
}

function CheckRow({
  finding,
  index,
  marked,
  onRepair,
}: {
  finding: Finding;
  index: number;
  marked: boolean;
  onRepair: () => void;
}): ReactNode {
  const { reword, repair } = useCheckActions();
  const { data: testData, moveFocus } = useFocus();
  const data = testData?.id;
  const [typing, setTyping] = useState(false);
  const [origin, place] = [originOf(finding), placeOf(finding)];
  return (
    <li
      className={clsx(
        "flex items-start gap-2 rounded-lg p-1.5",
        marked && "bg-canvas ring-1 ring-accent ring-inset",
      )}
    >
      <StatusIcon status={finding.status} />
      <div className="min-w-0 grow">
        {typing ? (
          <CheckInput
            label="Check"
            initial={finding.sentence.text}
            action="Save"
            onSubmit={(text, onError) => reword(finding, text, onError)}
            onDone={() => setTyping(false)}
          />
        ) : (
          <Slot
            name="sentence"
            props={{
              sentence: finding.sentence,
              off: finding.off,
              onChange: (text, onError) => reword(finding, text, onError),
            }}
          />
        )}
        <p className="text-sm wrap-anywhere text-muted">
          {origin && (
            <Badge tone={STATUSES[finding.status].tone} className="mr-1.5">
              {origin}
            </Badge>
          )}
          {finding.detail}
        </p>
        <p className="line-clamp-2 text-sm wrap-anywhere text-faint">
          {finding.why}
        </p>
      </div>
      {isBroken(finding) && (
        <Button
          size="sm"
          icon={Wrench}
          onClick={() => {
            void repair({ check: finding.sentence.text, data });
            onRepair();
          }}
        >
          Repair
        </Button>
      )}
      <div className="flex">
        <IconButton
          size="sm"
          icon={Rows3}
          label="Show its rows"
          disabled={!place}
          onClick={() => moveFocus({ place, finding: index })}
        />
        <IconButton
          size="sm"
          icon={Pencil}
          label="Edit the check"
          onClick={() => setTyping(!typing)}
        />
        <CheckMenu finding={finding} />
      </div>
    </li>
  );
}

function CheckMenu({ finding }: { finding: Finding }): ReactNode {
  const { moveFocus } = useFocus();
  const { edit, toggle } = useCheckActions();
  const { stored, off } = finding;
  return (
    <Menu
      align="end"
      trigger={
        <IconButton size="sm" icon={Ellipsis} label="Menu of the check" />
      }
    >
      <MenuItem
        icon={off ? ToggleRight : ToggleLeft}
        onSelect={() => toggle(finding)}
      >
        Switch {off ? "on" : "off"}
      </MenuItem>
      {typeof stored === "number" && (
        <MenuItem
          icon={Trash2}
          onSelect={() => {
            moveFocus({ finding: undefined });
            void edit({ action: "remove", index: stored });
          }}
        >
          Delete check
        </MenuItem>
      )}
    </Menu>
  );
}
