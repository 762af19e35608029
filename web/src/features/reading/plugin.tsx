import { FileCog } from "lucide-react";
import type { ReactNode } from "react";
import type { Plugin } from "@/plugins";
import type { TableProps } from "@/state";
import { MenuItem } from "@/ui";
import { Banners } from "./Banners";
import { Formats } from "./Formats";
import { openReading } from "./ReadingDialog";
import { useReading } from "./useReading";

function ChangeReading({ version }: TableProps): ReactNode {
  const reading = useReading(version.id);
  return (
    <MenuItem
      icon={FileCog}
      disabled={!reading}
      onSelect={() => reading && openReading(version.id, reading)}
    >
      Change how the file is read…
    </MenuItem>
  );
}

export default {
  slots: {
    tableBanner: Banners,
    tableMenu: ChangeReading,
    downloadMenu: Formats,
  },
} satisfies Plugin;
