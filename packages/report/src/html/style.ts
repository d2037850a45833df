/** The page's whole style sheet. The colours differ in lightness too, so that they survive a grey printer. */
export const STYLE = `
:root { color-scheme: light; --ink: #1b2430; --soft: #566170; --rule: #d9dee5; --wash: #f5f7f9;
  --good: #17694a; --bad: #b3261e; --warn: #8a5a00; }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { margin: 0 auto; max-width: 964px; padding: 28px 32px 48px; color: var(--ink); background: #fff;
  font: 15px/1.5 system-ui, "Segoe UI", Roboto, Helvetica, Arial, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 20px; }
#trail { margin: 0; font-size: 17px; font-weight: 600; }
h2 { margin: 0 0 4px; font-size: 18px; break-after: avoid; }
h3 { margin: 0 0 4px; font-size: 15px; break-after: avoid; }
p { margin: 4px 0 8px; }
section { margin-top: 28px; }
code, pre { font: 13px/1.5 ui-monospace, Consolas, "DejaVu Sans Mono", monospace; }
pre { margin: 8px 0; padding: 10px 14px; background: var(--wash); border-radius: 6px; white-space: pre-wrap; }
a { color: inherit; }
i, .aside, footer { color: var(--soft); }
.aside, footer { font-size: 13px; }
footer { margin-top: 28px; padding-top: 8px; border-top: 1px solid var(--rule); }
.columns { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 16px 36px; }
.columns ul { margin: 0; padding-left: 18px; }
.columns li { margin-bottom: 3px; }

#verdict { margin-top: 12px; padding: 16px 20px; border-left: 8px solid; border-radius: 6px; }
#verdict h2 { font-size: 23px; line-height: 1.3; }
#verdict p { margin-bottom: 0; color: var(--ink); }
#verdict.pass { color: var(--good); background: #e9f5ef; }
#verdict.weak { color: var(--ink); background: var(--wash); border: 2px dashed #8b96a5; }
#verdict.fail { color: var(--bad); background: #fdeeec; }
#verdict.flawed { color: var(--warn); background: #fdf4df; }
.figures { display: flex; flex-wrap: wrap; gap: 8px 28px; margin: 16px 0 0; }
.figures dt { color: var(--soft); font-size: 13px; }
.figures + .figures { margin-top: 10px; padding-top: 10px; border-top: 1px solid var(--rule); }
.figures .alert dd { color: var(--bad); }
.figures dd { margin: 0; font-size: 17px; font-weight: 600; }

svg { display: block; width: 100%; overflow: visible; }
svg path { vector-effect: non-scaling-stroke; }
.plot { margin-left: 60px; }
svg text { font-size: 12px; fill: var(--soft); }
.grid { stroke: var(--rule); }
.tick, .link { stroke: #8b96a5; fill: none; }
.link { stroke-width: 2; }
.allowed { fill: #8db4dd; background: #8db4dd; }
.failed { fill: #d9622b; background: #d9622b; }
.deferred { fill: #e8b339; background: #e8b339; }
.denied { fill: #233a63; background: #233a63; }
.error { fill: #a1509f; background: #a1509f; }
.other { fill: #777; background: #777; }
.anchored { fill: var(--good); background: var(--good); }
.linked { fill: #b9c5d3; background: #b9c5d3; }
.broken { fill: var(--bad); background: var(--bad); }
.unlisted { fill: #efb9b4; background: #efb9b4; }
.flaw { fill: #e8b339; background: #e8b339; }
.start { fill: var(--ink); background: var(--ink); }
svg text.anchored { fill: var(--good); font-weight: 600; }
.cross { stroke: var(--bad); stroke-width: 2; }
.bracket { fill: none; stroke: var(--good); stroke-width: 2; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 20px; margin: 6px 0 0; padding: 0; list-style: none; font-size: 13px; }
.key { display: inline-block; width: 11px; height: 11px; margin-right: 6px; border-radius: 2px; }
.key.start { width: 3px; }

table { width: 100%; border-collapse: collapse; font-size: 13px; table-layout: fixed; }
th, td { padding: 4px 10px 4px 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; overflow: hidden; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.tally thead th + th { width: 76px; }
.tally thead td { width: 100px; }
.tally td { vertical-align: middle; }
.facts th { width: 220px; font-weight: 400; color: var(--soft); }

#incidents h3 { margin-top: 14px; }
#incidents th { color: var(--soft); font-weight: 400; }
#incidents th:first-child { width: 64px; }
#incidents th:nth-child(2) { width: 156px; }
#gated-calls th:last-child { width: 26%; }

.kind { margin-top: 16px; padding-left: 16px; border-left: 4px solid var(--rule); }
.kind.is-error { border-color: var(--bad); }
.kind.is-warning { border-color: #e8b339; }
.kind h3 .aside { margin-left: 8px; font-weight: 400; }
.finding { margin: 10px 0 14px; font-size: 14px; }
.finding table { font-size: 12px; }
.finding th { color: var(--soft); font-weight: 400; }
.finding th:nth-child(1) { width: 76px; }
.finding th:nth-child(2) { width: 186px; }
.finding th:nth-child(5) { width: 72px; }
.finding th:first-child, .finding td:first-child { padding-left: 6px; }
.at-fault { background: var(--wash); }
.at-fault td:first-child { font-weight: 600; }
.is-error .at-fault { background: #fdeeec; }
summary { cursor: pointer; color: var(--soft); font-size: 13px; }

tr, .finding, #verdict, #chain, #activity, #manifest, #reproduce, .columns > div { break-inside: avoid; }
@media screen and (max-width: 700px) {
  body { padding: 16px; }
  .columns { grid-template-columns: minmax(0, 1fr); }
  #verdict { padding: 12px 14px; }
  #verdict h2 { font-size: 20px; }
  .figures { gap: 8px 20px; }
  .figures dd { font-size: 16px; }
  .minor, .list thead, .list td:empty { display: none; }
  .list, .list tbody, .list tr, .facts th, .facts td { display: block; width: auto; }
  .list tr { padding: 6px; border-bottom: 1px solid var(--rule); font-size: 13px; }
  .list td, .finding .list td { display: grid; grid-template-columns: 84px minmax(0, 1fr); padding: 0; border: 0; }
  .list td::before { content: attr(data-label); color: var(--soft); font-weight: 400; }
  .facts th { padding-bottom: 0; border: 0; }
  .tally thead td { width: 72px; }
}
@page { margin: 16mm; }
@media print { body { max-width: none; padding: 0; zoom: 0.78; } }
`;
