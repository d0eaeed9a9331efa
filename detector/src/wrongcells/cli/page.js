// Filter and sort the page's tables. Each entry is a <tbody>: a reason, and then the row's cells.
const search = document.getElementById("search");
const column = document.getElementById("column");
const entries = [...document.querySelectorAll("tbody")];
const texts = entries.map((entry) => {
  const rule = entry.closest("details")?.querySelector("summary b");
  const parts = [...entry.querySelectorAll("th, td"), rule];
  return parts.map((part) => part?.textContent).join(" ").toLowerCase();
});

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  entries.forEach((entry, i) => {
    const inColumn = !column.value || entry.dataset.column === column.value;
    entry.hidden = !(inColumn && words.every((word) => texts[i].includes(word)));
  });
  const isFiltered = Boolean(search.value.trim() || column.value);
  for (const part of document.querySelectorAll("details, section")) {
    part.hidden = isFiltered && !part.querySelector("tbody:not([hidden])");
    if (isFiltered) part.open = true;
  }
  const shown = entries.filter((entry) => !entry.hidden).length;
  document.getElementById("shown").textContent = isFiltered ? `${shown} of ${entries.length} shown` : "";
}

const collator = new Intl.Collator(undefined, { numeric: true });

// Numbers come before other text.
function compare(a, b) {
  const [x, y] = [a, b].map((text) => (text.trim() ? Number(text.replace(/[$€£¥%]/g, "")) : NaN));
  return isNaN(x) && isNaN(y) ? collator.compare(a, b) : isNaN(x) - isNaN(y) || x - y;
}

function sort(header) {
  const table = header.closest("table");
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const place = header.cellIndex;
  const text = (entry) => (place ? entry.rows[1].cells[place - 1] : entry.rows[0].cells[0]).textContent;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  table.append(...[...table.tBodies].sort((a, b) => sign * compare(text(a), text(b))));
}

if (entries.length) {
  for (const name of new Set(entries.map((entry) => entry.dataset.column).sort(collator.compare))) {
    if (name) column.add(new Option(name, name));
  }
  for (const header of document.querySelectorAll("thead th")) header.onclick = () => sort(header);
  search.oninput = column.onchange = filter;
  document.getElementById("controls").hidden = false;
}
