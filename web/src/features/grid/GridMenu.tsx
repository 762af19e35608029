import {
  ArrowDown,
  ArrowDownToLine,
  ArrowLeft,
  ArrowLeftToLine,
  ArrowRight,
  ArrowRightToLine,
  ArrowUp,
  ArrowUpToLine,
  BetweenHorizontalStart,
  BetweenVerticalStart,
  ClipboardPaste,
  Copy,
  Eraser,
  MoveHorizontal,
  MoveVertical,
  Pencil,
  Pin,
  PinOff,
  Scissors,
  Trash2,
} from "lucide-react";
import type { ReactNode } from "react";
import { Slot } from "@/plugins";
import type { TableProps } from "@/state";
import { count, MenuItem, MenuSeparator, SubMenu } from "@/ui";
import type { ColumnLayout } from "./columnLayout";
import { hasCopied } from "./copying";
import { rowCount, type Selection } from "./selection";
import type { Editing } from "./useEditing";

interface Props extends TableProps {
  selection: Selection;
  editing: Editing;
  layout: ColumnLayout;
  inView: boolean;
}

/** What can be done with the selection. Every drag has its equal here. */
export function GridMenu(props: Props): ReactNode {
  const { version, current, selection, editing, layout } = props;
  const [x] = selection.cell;
  const column = version.columns[x];
  const whole = selection.kind === "columns";
  const frozen = layout.frozen === x + 1;
  return (
    <>
      {whole && column && selection.columns.length === 1 && (
        <Slot name="columnMenu" props={{ version, current, column }} />
      )}
      <MenuSeparator />
      {current && (
        <MenuItem
          icon={Scissors}
          shortcut="Mod+X"
          onSelect={() => editing.cut(selection)}
        >
          Cut
        </MenuItem>
      )}
      <MenuItem
        icon={Copy}
        shortcut="Mod+C"
        onSelect={() => editing.copy(selection)}
      >
        Copy
      </MenuItem>
      {current && (
        <MenuItem
          icon={ClipboardPaste}
          shortcut="Mod+V"
          disabled={!hasCopied()}
          onSelect={() => editing.paste(selection)}
        >
          Paste
        </MenuItem>
      )}
      {current && !whole && (
        <MenuItem
          icon={Eraser}
          shortcut="Del"
          onSelect={() => editing.clear(selection)}
        >
          Clear
        </MenuItem>
      )}
      {whole && (
        <MenuItem
          icon={frozen ? PinOff : Pin}
          onSelect={() => layout.freeze(frozen ? 0 : x + 1)}
        >
          {frozen ? "Unfreeze columns" : "Freeze up to here"}
        </MenuItem>
      )}
      <MenuSeparator />
      {current && !whole && <RowItems {...props} />}
      <MenuSeparator />
      {current && selection.kind !== "rows" && <ColumnItems {...props} />}
    </>
  );
}

function RowItems({ version, selection, editing, inView }: Props): ReactNode {
  const [, y] = selection.cell;
  const amount = rowCount(selection);
  const last = version.rows - 1;
  return (
    <>
      <SubMenu icon={BetweenHorizontalStart} label="Insert row">
        <MenuItem icon={ArrowUp} onSelect={() => editing.insertRow(y)}>
          Above
        </MenuItem>
        <MenuItem icon={ArrowDown} onSelect={() => editing.insertRow(y + 1)}>
          Below
        </MenuItem>
      </SubMenu>
      {amount === 1 && !inView && (
        <SubMenu icon={MoveVertical} label="Move row">
          <MenuItem
            icon={ArrowUpToLine}
            disabled={y === 0}
            onSelect={() => editing.moveRow(y, 0)}
          >
            To the top
          </MenuItem>
          <MenuItem
            icon={ArrowUp}
            disabled={y === 0}
            onSelect={() => editing.moveRow(y, y - 1)}
          >
            Up
          </MenuItem>
          <MenuItem
            icon={ArrowDown}
            disabled={y === last}
            onSelect={() => editing.moveRow(y, y + 1)}
          >
            Down
          </MenuItem>
          <MenuItem
            icon={ArrowDownToLine}
            disabled={y === last}
            onSelect={() => editing.moveRow(y, last)}
          >
            To the bottom
          </MenuItem>
        </SubMenu>
      )}
      <MenuItem icon={Trash2} onSelect={() => editing.deleteRows(selection)}>
        Delete {amount === 1 ? "row" : count(amount, "row")}
      </MenuItem>
    </>
  );
}

function ColumnItems({ version, selection, editing }: Props): ReactNode {
  const [x] = selection.cell;
  const amount = selection.columns.length;
  const last = version.columns.length - 1;
  return (
    <>
      {amount === 1 && (
        <MenuItem icon={Pencil} onSelect={() => editing.renameColumn(x)}>
          Rename column…
        </MenuItem>
      )}
      <SubMenu icon={BetweenVerticalStart} label="Insert column">
        <MenuItem icon={ArrowLeft} onSelect={() => editing.insertColumn(x)}>
          Before…
        </MenuItem>
        <MenuItem
          icon={ArrowRight}
          onSelect={() => editing.insertColumn(x + 1)}
        >
          After…
        </MenuItem>
      </SubMenu>
      {amount === 1 && (
        <SubMenu icon={MoveHorizontal} label="Move column">
          <MenuItem
            icon={ArrowLeftToLine}
            disabled={x === 0}
            onSelect={() => editing.moveColumn(x, 0)}
          >
            To the start
          </MenuItem>
          <MenuItem
            icon={ArrowLeft}
            disabled={x === 0}
            onSelect={() => editing.moveColumn(x, x - 1)}
          >
            Left
          </MenuItem>
          <MenuItem
            icon={ArrowRight}
            disabled={x === last}
            onSelect={() => editing.moveColumn(x, x + 1)}
          >
            Right
          </MenuItem>
          <MenuItem
            icon={ArrowRightToLine}
            disabled={x === last}
            onSelect={() => editing.moveColumn(x, last)}
          >
            To the end
          </MenuItem>
        </SubMenu>
      )}
      <MenuItem icon={Trash2} onSelect={() => editing.deleteColumns(selection)}>
        Delete {amount === 1 ? "column" : count(amount, "column")}
      </MenuItem>
    </>
  );
}
