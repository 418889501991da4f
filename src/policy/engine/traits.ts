/** What is known of a program beside its grammar. Scripts, grants and the owner's rules are weighed by these. */
export interface Traits {
  /** What it changes or runs lies beyond the working tree, so it asks even in a project's check. */
  actsElsewhere?: boolean | { except: string };
  /** It installs outside the project: always, or given one of these words. */
  installsOutside?: true | string;
  /** It makes, moves or removes whole files, and edits none. */
  fileTool?: boolean;
  /** Whatever it writes is an edit of the source, which a check may not make. */
  editsSource?: boolean;
  /** It writes files that tapgate does not work out. */
  writesUnseen?: boolean;
  /** What it writes is the project's own code in another form. */
  compiles?: boolean;
  /** It changes no file's content. */
  keepsContent?: boolean;
  /** It takes a file's name as mere text, so a pipeline may write over that file. */
  opensNoFiles?: boolean;
  /** Apple's build takes every word after the first operand for an operand too, where GNU's still looks for flags. */
  inOrderOnMac?: boolean;
  /** Among the arguments of a tool that is not known, its name starts a command. */
  oftenWrapped?: boolean;
  /** The subcommands that run the repository's hooks. */
  runsGitHooks?: string;

  /** With `exact`, any subcommand that asks may deploy, show a secret or install, so no grant leaves arguments open. */
  grants?: "exact" | GrantLimits;

  /** Given nothing but flags, it takes code from the words that follow, or from its input. */
  interprets?: boolean;
  /** It runs whichever program follows it, or follows one of these subcommands. */
  launches?: boolean | string[];
}

/** Where a grant may cover a subcommand with any arguments. */
export interface GrantLimits {
  /** The subcommands that it may cover, and those that it may not. */
  only?: RegExp;
  except?: RegExp;
  /** Nor may it cover a subcommand that the entry does not list. */
  listedOnly?: boolean;
  /** An argument that it does not cover. */
  refuses?: RegExp;
  /** Flags whose text is only passed on, as the program's input is, so that no word in it alarms. */
  messages?: string;
  /** The first word is a whole service, and the subcommand follows. */
  byService?: boolean;
}
