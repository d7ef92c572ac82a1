# Applies the fixes of a SARIF log to $text. Like SARIF, jq counts code points.
def offset($line; $column):
  ($text | split("\n")[:$line - 1] | map(length + 1) | add) + $column - 1;

[.runs[0].results[].fixes[0].artifactChanges[0].replacements[]
 | [(.deletedRegion | offset(.startLine; .startColumn), offset(.endLine; .endColumn)),
    .insertedContent.text]]
| sort
| reduce reverse[] as [$from, $to, $new] ($text; .[:$from] + $new + .[$to:])
