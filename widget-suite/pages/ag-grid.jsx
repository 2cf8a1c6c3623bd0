import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
import { add, model } from "./shared.jsx";

ModuleRegistry.registerModules([AllCommunityModule]);

const grid = createGrid(add('<div style="width: 700px; height: 300px"></div>'), {
  rowDragManaged: true,
  defaultColDef: { editable: true },
  columnDefs: [
    { field: "part", rowDrag: true },
    { field: "count" },
    {
      field: "state",
      cellEditor: "agSelectCellEditor",
      cellEditorParams: { values: ["Ordered", "Packed", "Sent"] },
    },
  ],
  rowData: Array.from({ length: 200 }, (_, at) => ({
    part: ["Bolt", "Washer", "Hinge"][at] ?? `Part ${at}`,
    count: 7001 + at,
    state: at ? "Sent" : "Ordered",
  })),
});

model.Row = () => grid.getDisplayedRowAtIndex(0).data;
model.Parts = () => [0, 1, 2].map((at) => grid.getDisplayedRowAtIndex(at).data.part);
model.Columns = () => grid.getAllDisplayedColumns().map((column) => column.getColId());
model.Scrolled = () => grid.getVerticalPixelRange().top > 0;
