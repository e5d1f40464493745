// The screen that lists entities, and the corrections made to them.

import { get, remove, session } from "./api.js";
import { typeOptions } from "./correcting.js";
import { action, button, byId, fill, folded, h, isShown, onTyping, showLoaded } from "./dom.js";
import { entityButton } from "./entity.js";
import { rows } from "./paging.js";
import { capital, count, dotted } from "./wording.js";

const AT_ONCE = 30;
const [list, search, type] = ["list", "search", "type"].map((id) => byId(`entities-${id}`));

const load = (limit = AT_ONCE) =>
  showLoaded(list, async () => {
    const query = { limit, search: search.value.trim() || undefined, type: type.value || undefined };
    const found = await get("entities", query).catch(noneYet);
    return [
      rows(found, item, query.search || query.type ? "No entity matches." : "None yet. They are found in the documents that you add."),
      found.length === limit && button("plain", "Show more", () => load(limit + AT_ONCE)),
    ];
  });

function noneYet(error) {
  if (error.status === 404) return [];
  throw error;
}

const item = ({ entity, type, passages, documents }) =>
  h("li", {},
    h("div.grow", {}, entityButton(entity), h("small", {}, `${count(passages, "passage")} in ${count(documents, "document")}`)),
    type && type !== "other" && h("span.tag", {}, capital(type)),
  );

async function corrections() {
  const trouble = h("div", {});
  const row = ({ name, entity, type, source }) => {
    const undo = action(trouble, async () => {
      await remove("corrections", { name });
      load();
      await showLoaded(trouble.parentNode, corrections);
    });
    const meaning = entity && (entity === name ? "Stands alone" : `Means ${entity}`);
    return h("li", {},
      h("div.grow", {}, name, h("small", {}, dotted(meaning, source && `in ${source}`, type && capital(type)))),
      !session.me.read_only && button("quiet", "Undo", undo, `Undo the correction of ${name}`),
    );
  };
  return [trouble, rows(await get("corrections").catch(noneYet), row, "None yet. Open an entity to correct it.")];
}

export function show() {
  load();
  fill(byId("corrections"), folded("Corrections", corrections));
}

export function clear() {
  search.value = "";
  fill(list);
}

fill(type, h("option", { value: "" }, "All types"), typeOptions());
type.onchange = () => load();
onTyping(search, load);
for (const event of ["corrected", "changed"]) addEventListener(event, () => isShown(list) && show());
