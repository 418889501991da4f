import { program } from "../engine/program.ts";

/** Programs of which only traits are known. They are judged like any unknown program. */
export const unjudged = () => [
  program("terragrunt argocd flux nomad sst amplify atlas pscale stripe gt", { grants: "exact" }),
  program("doctl eb skaffold dokku linode-cli hcloud oci", { grants: "exact" }),
  program("bw sops gopass lpass keyring keepassxc-cli chamber aws-vault", { grants: "exact" }),
  program("cpanm luarocks vcpkg", { grants: "exact" }),
  program("doppler infisical", { grants: "exact", launches: ["run"] }),
  program("swiftc", { compiles: true }),
  program("devbox", { launches: ["run"] }),
  program("direnv", { launches: ["exec"] }),
  program("py ipython irb julia iex R wsl", { interprets: true }),
];
