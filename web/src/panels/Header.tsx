import { Logo } from "../controls/Logo";
import { Tabs } from "../controls/Tabs";
import { ExportDialog } from "../export/ExportDialog";
import { useKeys } from "../keys";
import { LearnDialog } from "../lesson/Learn";
import { isCovered } from "../lesson/state";
import { UndoChanges } from "../model/UndoChanges";
import { PresentButton } from "../room/PresentButton";
import { presenting, togglePresenting } from "../room/presentation";
import { SaveDialog } from "../share/SaveDialog";
import { ShareDialog } from "../share/ShareDialog";
import { work } from "../state/work";
import { openView, shownView, VIEWS } from "../views";
import { Gallery } from "./Gallery";
import { ModelPicker } from "./ModelPicker";
import { Options } from "./Options";

const VIEW_KEYS = Object.fromEntries(VIEWS.map(({ name }, at) => [at + 1, () => isCovered.value || openView(name)]));

export function Header() {
  useKeys({ ...VIEW_KEYS, p: togglePresenting });
  return (
    <header>
      <h1>
        <Logo />
      </h1>
      <Tabs label="Views" names={VIEWS.map(({ name }) => name)} shown={shownView.value.name} onPick={openView} />
      <ModelPicker />
      <Gallery />
      <UndoChanges />
      <span class="title" title={work.value.title ?? undefined}>
        {work.value.title}
      </span>
      <span class="tools">
        <LearnDialog />
        <Options />
        {!isCovered.value && <ExportDialog />}
        <SaveDialog />
        <ShareDialog />
        {presenting.value && <PresentButton />}
      </span>
    </header>
  );
}
