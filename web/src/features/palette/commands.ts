import {
  CircleDot,
  Download,
  FileUp,
  GitFork,
  History,
  MessageSquareText,
  Play,
  Redo2,
  Sheet,
  Square,
  SunMoon,
  Table2,
  Undo2,
} from "lucide-react";
import { useProject, useSaving } from "@/api";
import { useHistoryActions } from "@/features/provenance/useHistory";
import { useRecording } from "@/features/recording/useRecording";
import { isWaiting } from "@/features/script/usePreview";
import { useScript } from "@/features/script/useScript";
import { downloadUrl } from "@/features/tables/DownloadMenu";
import { useTables } from "@/features/tables/useTables";
import {
  draftRequest,
  openPanel,
  showTable,
  useScreen,
  type Command,
  type TableProps,
} from "@/shell";
import { panels } from "@/shell/plugins";
import { useLayout } from "@/shell/screen";
import { download } from "@/ui";
import { toggleTheme } from "@/ui/theme";

type Entry = Omit<Command, "group"> | false | null | undefined | "";

function inGroup(group: string, entries: Entry[]): Command[] {
  return entries.flatMap((entry) => (entry ? { ...entry, group } : []));
}

export function useCoreCommands(table: TableProps | undefined): Command[] {
  const project = useProject();
  const saving = useSaving();
  const { undo, redo } = useHistoryActions();
  const { start, stop } = useRecording();
  const { run } = useScript();
  const { pick, addBlank } = useTables();
  return [
    ...inGroup("Project", [
      isWaiting(project) && {
        title: "Run the script",
        icon: Play,
        shortcut: "Mod+Enter",
        run,
      },
      {
        title: "Write a request",
        icon: MessageSquareText,
        keywords: "chat ask",
        shortcut: "Mod+/",
        run: () => draftRequest(useScreen.getState().draft ?? ""),
      },
      project.recording
        ? {
            title: "Stop recording and write the script",
            icon: Square,
            run: () => stop("learn"),
          }
        : table && {
            title: "Record edits",
            icon: CircleDot,
            keywords: "demonstrate show",
            run: start,
          },
      project.undo && {
        title: "Undo",
        icon: Undo2,
        shortcut: "Mod+Z",
        run: undo,
      },
      project.redo && {
        title: "Redo",
        icon: Redo2,
        shortcut: "Mod+Shift+Z",
        run: redo,
      },
      {
        title: "Upload files",
        icon: FileUp,
        keywords: "open import add",
        run: pick,
      },
      { title: "New blank table", icon: Sheet, run: addBlank },
      table &&
        !saving && {
          title: `Download ${table.version.name} as CSV`,
          icon: Download,
          keywords: "export save",
          run: () => download(downloadUrl(project.id, table.version.id, "csv")),
        },
    ]),
    ...inGroup("View", [
      ...project.tables.map(({ table }) => ({
        title: `Table ${table}`,
        icon: Table2,
        run: () => showTable(table),
      })),
      ...panels().map(
        ({ id, title, icon }) =>
          table && { title: `${title} panel`, icon, run: () => openPanel(id) },
      ),
      {
        title: "Version graph",
        icon: GitFork,
        keywords: "provenance",
        run: () => useLayout.setState({ drawer: "graph" }),
      },
      {
        title: "History",
        icon: History,
        run: () => useLayout.setState({ drawer: "history" }),
      },
      { title: "Light or dark theme", icon: SunMoon, run: toggleTheme },
    ]),
  ];
}
