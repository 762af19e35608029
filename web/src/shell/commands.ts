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
import { useRecording } from "@/features/recording/useRecording";
import { downloadUrl } from "@/features/tables/DownloadMenu";
import { useTables } from "@/features/tables/useTables";
import { usePanels, type Command } from "@/plugins";
import {
  fillChatBox,
  isWaiting,
  openPanel,
  showTable,
  useHistoryActions,
  useLayout,
  useProject,
  useScreen,
  useScript,
  useSync,
  type TableProps,
} from "@/state";
import { count, download, toggleTheme } from "@/ui";

type Entry = Omit<Command, "group"> | false | null | undefined | "";

const DOWNLOADS = [
  { format: "csv", name: "CSV" },
  { format: "xlsx", name: "an Excel workbook" },
];

function inGroup(group: string, entries: Entry[]): Command[] {
  return entries.flatMap((entry) => (entry ? { ...entry, group } : []));
}

export function useCoreCommands(table: TableProps | undefined): Command[] {
  const project = useProject();
  const saving = useSync((sync) => sync.saving);
  const { undo, redo } = useHistoryActions();
  const { start, stop } = useRecording();
  const { run } = useScript();
  const { pick, addBlank } = useTables();
  const panels = usePanels();
  const view = useScreen((screen) => screen.gridView);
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
        run: () => fillChatBox(useScreen.getState().chatText ?? ""),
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
      ...DOWNLOADS.map(
        ({ format, name }) =>
          table &&
          !saving && {
            title: `Download ${view ? `the ${count(view.rows, "row")} in view` : table.version.name} as ${name}`,
            icon: Download,
            keywords: `export save ${format}`,
            run: () =>
              download(
                downloadUrl(project.id, table.version.id, format, view?.id),
              ),
          },
      ),
    ]),
    ...inGroup("View", [
      ...project.tables.map(({ table }) => ({
        title: `Table ${table}`,
        icon: Table2,
        run: () => showTable(table),
      })),
      ...panels.map(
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
