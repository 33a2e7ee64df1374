import { describe, expect, it } from "vitest";
import { project, said, until, useRedis } from "./support.ts";

const redis = useRedis();

/** A repository in which `save` commits everything. Its scripts must succeed. */
function repository(initFlags = "") {
  const author = { NAME: "test", EMAIL: "test@example.com" };
  const names = ["AUTHOR", "COMMITTER"].flatMap((who) =>
    Object.entries(author).map(([field, value]) => [`GIT_${who}_${field}`, value]),
  );
  const box = project({ GIT_CONFIG_GLOBAL: "/dev/null", ...Object.fromEntries(names) });
  const run = (script) => {
    const { status, stdout, stderr } = box.sh(`save() { git add -A; git commit -qm state --allow-empty; }\n${script}`);
    expect(status, stderr).toBe(0);
    return stdout;
  };
  run(`git init -qb main; seen init ${initFlags}; echo first | seen run c -- true; save`);
  return { box, run };
}

it("a run that finishes all adds its records to git, and nothing else", () => {
  const { run } = repository();
  const changes = run("seq 3 | seen run c -- true; git add -A; git diff --cached --numstat");
  expect(changes).toBe("3\t0\t.state/c/seen.jsonl\n");
});

it("a queue that has been worked off leaves no trace in git", () => {
  const { run } = repository();
  run("seq 3 | seen run c -- false || save; seen run c --pending -- true; save");
  expect(run("git diff --numstat HEAD~2")).toBe("3\t0\t.state/c/seen.jsonl\n");
});

it.each(["jsonl", "sqlite"])("on %s, each fresh checkout knows what is owed and what has failed", (backend) => {
  const { run } = repository(`--backend ${backend}`);
  const job = `seen run c --limit 1 -- sh -c '[ $SEEN_KEY != 1 ] && echo $SEEN_KEY' || true; save; git clean -qfdx`;
  expect(run(`seq 3 | ${job}; echo [] | ${job}; echo [] | ${job}`)).toBe("2\n3\n");
});

it("a merge revives no item that one branch has recorded, and keeps those of both", () => {
  const { box, run } = repository();
  const delivered = run(`
    seq 2 | seen enqueue c; save; git branch other
    seen run c --pending -- test 1 = 0 || seq 3 4 | seen enqueue c; save
    git checkout -q other; seen run c --pending --limit 1 -- true; seq 5 6 | seen enqueue c; save
    git merge -q --no-edit main >&2; seen run c --pending -- cat | sort`);
  expect([delivered, box.json(["pending", "c"])]).toEqual(["2\n3\n4\n5\n6\n", []]);
});

it("seen.db alone holds all that a killed run had recorded", () => {
  const { run } = repository("--backend sqlite");
  const fresh = run(`
    seq 5 | seen run c -- sh -c '[ $SEEN_KEY != 4 ] || kill -9 $PPID' || save
    git clean -qfdx; seq 5 | seen filter c`);
  expect(fresh).toBe("4\n5\n");
});

describe.each(["sqlite", "redis"])("after a migration to %s", (backend) => {
  it("records and pending items that a merge brings to the old store count, and survive the way back", () => {
    const { run } = repository();
    run(`
      git checkout -qb move; seen migrate c --to ${redis.specOf(backend)}; echo moved | seen mark c; save
      git checkout -q main; echo merged | seen mark c; echo owed | seen enqueue c; save; git merge -q --no-edit move`);
    const check = "printf 'first\\nmoved\\nmerged\\nother\\n' | seen run c --dry-run";
    expect(run(`${check}; seen migrate c --to jsonl; ${check}`)).toBe("other\nowed\n".repeat(2));
  });

  it("why and --dry-run write nothing", () => {
    const { box, run } = repository();
    run(`seen migrate c --to ${redis.specOf(backend)}`);
    const stored = () => [box.stateFiles(), /rdb_changes_since_last_save:\d+/.exec(redis.cli("info"))[0]];
    const before = stored();
    run("seen why c first; echo second | seen run c --dry-run");
    expect(stored()).toEqual(before);
  });
});

it("a restored backup outranks what was forgotten since", () => {
  const { run } = repository();
  const fresh = run(`
    echo second | seen mark c; seen export c > backup; seen forget c first; seen prune c --keep 0 --forget
    seen import c backup; printf 'first\\nsecond\\nthird\\n' | seen filter c`);
  expect(fresh).toBe("third\n");
});

it("an import without dates starts its cooldown at the import", () => {
  const box = project();
  box.ok(["import", "c", "-"], "a\n");
  const later = (hours) => box.shifted(hours, "echo a | seen filter c --resurface-after 1d").stdout;
  expect([23, 25].map(later)).toEqual(["", "a\n"]);
});

it("a claim from a clock that ran ahead ends a lease after it is noticed", async () => {
  const box = project();
  box.shifted(5000, "echo a | seen run c --lease 500ms -- sh -c 'kill -9 $PPID'");
  const retry = () => box.seen(["run", "c", "--lease", "500ms", "--", "cat"], "a\n");
  expect(retry().stderr).toEqual(said("1 item busy"));
  await until(() => retry().stdout === "a\n");
});
