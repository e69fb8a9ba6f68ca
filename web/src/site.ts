import type { CatalogueEntry, Site, Target } from "../generated/types";

/** The models and examples, which the server wrote into the page. */
export const site: Site = JSON.parse(document.getElementById("site")?.textContent ?? "");

export function catalogueEntry(name: string): CatalogueEntry | undefined {
  return site.models.find((entry) => entry.name === name);
}

/** A model that is not built in is a GPU's configuration. */
export function targetOf(model: string): Target {
  return catalogueEntry(model)?.isa ?? "ptx";
}

export function fileUrl(path: string): string {
  return new URL(site.urls[path] ?? `models/${path}`, document.baseURI).href;
}
