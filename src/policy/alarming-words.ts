import { isListed, wordsOf } from "./wording.ts";

/** The words that tell of one kind of harm. */
interface Alarm {
  words: string;
  /** These tell of it only as a command's verb, as `post` does, or only in a task's name, as `setup` does. */
  asVerb?: string;
  inName?: string;
  /** What a name may put before any of them, as in `predeploy`. */
  prefix: RegExp;
}

const STAGE = /^(pre|post|re|un)/;
const THOROUGH = /^(dist|real|mr)/;

const ALARMS = {
  destroy: {
    words: "drop destroy delete del reset purge wipe nuke erase truncate flush teardown terminate",
    asVerb: "flushall",
    inName: "clean clobber proper",
    prefix: THOROUGH,
  },
  publish: {
    words: "deploy undeploy publish unpublish release push promote rollout rollback",
    inName: "ship distribute provision",
    prefix: STAGE,
  },
  send: { words: "upload submit", asVerb: "send post share", prefix: STAGE },
  remove: { words: "rm remove prune", asVerb: "kill", prefix: THOROUGH },
  install: { words: "install uninstall upgrade", inName: "setup bootstrap deps link", prefix: STAGE },
  reveal: { words: "", asVerb: "decrypt reveal", prefix: STAGE },
} satisfies Record<string, Alarm>;

export type Harm = keyof typeof ALARMS;

/** These start many harmless words, such as `delta` and `shipping`. Any other also counts at the start of one. */
const ONLY_WHOLE = "rm del ship setup deps link";

/** No harm in themselves, but too bold for a grant to cover unseen. The first list counts at the start of a word. */
const BOLD_STEMS = "uninstall overwrit discard clobber revok secret credential passw autoremov automerg evict";
const BOLD_WORDS = `rmi clean clear kill force forcefully forcibly hard amend fresh down close merge approve abort forget
  gc registry ship prod prd production token tokens sudo sh bash zsh eval exec`;
const BOLD_FLAG = /^-[a-zA-Z]{0,3}[fD][a-zA-Z]{0,3}$/;
const NAMES_A_KEY = /(api|access|private)[_.-]?key/i;

export function harmOfVerb(verb: string): Harm | undefined {
  const harms = Object.entries(ALARMS) as [Harm, Alarm][];
  return harms.find(([, { words, asVerb }]) => isListed(verb, words) || isListed(verb, asVerb))?.[0];
}

/** Whether one word of a task's name tells of this harm. */
export function namesHarm(word: string, harm: Harm): boolean {
  const { words, inName = "", prefix }: Alarm = ALARMS[harm];
  return [word, word.replace(prefix, "")].some((each) => isFormOf(each, `${words} ${inName}`));
}

/** Whether a grant that leaves a command's arguments open must still ask about this one. */
export function isTooBoldForGrant(text: string): boolean {
  const harmful = [ALARMS.destroy, ALARMS.publish, ALARMS.send, ALARMS.remove].map(({ words }) => words);
  const stems = [...harmful, BOLD_STEMS].join(" ");
  const isBold = (word: string) => isListed(word, BOLD_WORDS) || isFormOf(word, stems);
  // Many programs take `--am` for `--amend`.
  const flag = /^--([a-z]{2,})$/.exec(text)?.[1];
  const abbreviates = flag !== undefined && ` ${stems} ${BOLD_WORDS}`.includes(` ${flag}`);
  return (
    abbreviates || BOLD_FLAG.test(text) || NAMES_A_KEY.test(text) || wordsOf(text.replace(/\d/g, " ")).some(isBold)
  );
}

/** `deletion` is a form of `delete`, and `dropdb` of `drop`. */
function isFormOf(word: string, list: string): boolean {
  return list.split(" ").some((each) => {
    const stem = each.length > 4 ? each.replace(/e$/, "") : each;
    return each !== "" && word.startsWith(stem) && (word === each || !isListed(each, ONLY_WHOLE));
  });
}
