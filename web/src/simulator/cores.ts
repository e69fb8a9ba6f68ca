// The simulator's two builds of the core. `first` is small and serves the Pipeline view; `core` holds everything.

import init from "../../generated/core";
import type { Isa } from "../../generated/types";

interface Classes<Model, Table> {
  Model: new (text: string, name: string) => Model;
  Table: new (isa: Isa, forms: string) => Table;
}

/** The text of each table that the page has sent. */
export const forms = new Map<Isa, string>();

/** The tables and the latest model as one build has read them, since it cannot use the other's. */
export function machines<Model extends { free(): void }, Table>(build: Classes<Model, Table>) {
  const tables = new Map<Isa, Table>();
  let last: { name: string; text: string; model: Model } | undefined;
  return {
    model(name: string, text: string): Model {
      if (last?.name !== name || last.text !== text) {
        const model = new build.Model(text, name);
        last?.model.free();
        last = { name, text, model };
      }
      return last.model;
    },
    table(isa: Isa): Table {
      const table = tables.get(isa) ?? new build.Table(isa, forms.get(isa) as string);
      tables.set(isa, table);
      return table;
    },
  };
}

export type Machines<Model extends { free(): void }, Table> = ReturnType<typeof machines<Model, Table>>;

/** A failure is a refusal, so the Pipeline view goes on. */
export async function loadCore(): Promise<void> {
  await init().catch(() => {
    throw new Error("this part of Pipescope is not in this browser yet, and could not be loaded from the server");
  });
}

type Methods = Record<string, (...args: never[]) => unknown>;

/** The same methods, each of which waits for `core`. */
export function withCore<Api extends Methods>(api: Api) {
  const waiting = Object.entries(api).map(([name, method]) => [
    name,
    (...args: never[]) => loadCore().then(() => method(...args)),
  ]);
  return Object.fromEntries(waiting) as {
    [K in keyof Api]: (...args: Parameters<Api[K]>) => Promise<ReturnType<Api[K]>>;
  };
}
