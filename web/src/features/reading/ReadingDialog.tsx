import { useEffect, useState, type ReactNode } from "react";
import { Button, Dialog, Notice, openDialog, Spinner } from "@/ui";
import { Choices } from "./Choices";
import { Comparison } from "./Comparison";
import { Switches } from "./Switches";
import {
  GRIDS,
  useReread,
  useTrial,
  type Reading,
  type ReadOptions,
  type Trial,
} from "./useReading";

/** Each trial reads the whole file, so typing is given time to finish. */
const PAUSE_MS = 250;

export function openReading(version: string, reading: Reading): void {
  openDialog((close) => (
    <ReadingDialog version={version} reading={reading} onClose={close} />
  ));
}

interface Props {
  version: string;
  reading: Reading;
  onClose: () => void;
}

function ReadingDialog({ version, reading, onClose }: Props): ReactNode {
  const [options, setOptions] = useState<ReadOptions>(reading.options);
  const [tried, setTried] = useState(options);
  useEffect(() => {
    const timer = setTimeout(() => setTried(options), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [options]);
  const { data, error, isFetching } = useTrial(version, tried);
  // The controls stay while a choice fails, so that it can be taken back.
  const [trial, setTrial] = useState<Trial>();
  if (data && data !== trial) setTrial(data);
  const { reread, pending } = useReread(version);

  return (
    <Dialog
      width="lg"
      title={`How ${reading.file} is read`}
      onClose={onClose}
      onSubmit={() => reread(options).then((state) => state && onClose())}
      footer={
        <>
          <span className="grow text-sm text-muted">
            {reading.changed
              ? "Your steps and edits then run again on the new reading."
              : "Scripts remember these choices for next time."}
          </span>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            type="submit"
            variant="primary"
            busy={pending}
            disabled={options === reading.options || Boolean(error)}
          >
            Read this way
          </Button>
        </>
      }
    >
      <div className="space-y-3" aria-busy={isFetching || options !== tried}>
        {!trial && !error && <Spinner />}
        {trial && (
          <>
            <Choices
              options={options}
              source={trial.source}
              onChange={setOptions}
            />
            <Switches
              options={options}
              source={trial.source}
              onChange={setOptions}
            />
          </>
        )}
        {error && <Notice tone="bad">{error.message}</Notice>}
        {trial && !error && (
          <Outcome trial={trial} options={options} onChange={setOptions} />
        )}
      </div>
    </Dialog>
  );
}

interface OutcomeProps {
  trial: Trial;
  options: ReadOptions;
  onChange: (options: ReadOptions) => void;
}

function Outcome({ trial, options, onChange }: OutcomeProps): ReactNode {
  const onHeader = (header_row: number): void =>
    onChange({ ...options, header_row, header_rows: undefined });
  return (
    <div className="space-y-1.5">
      <Comparison
        trial={trial}
        onHeader={GRIDS.includes(trial.source.format) ? onHeader : undefined}
      />
      {trial.notices.map(({ text, offer }, index) => (
        <Notice
          key={index}
          actions={
            offer && (
              <Button size="sm" onClick={() => onChange(offer.options)}>
                {offer.text}
              </Button>
            )
          }
        >
          {text}
        </Notice>
      ))}
    </div>
  );
}
