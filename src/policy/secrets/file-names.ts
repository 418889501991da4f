import { basename } from "node:path";
import { isListed } from "../wording.ts";

const COMMON_NAMES = `.env .envrc .flaskenv .dev.vars .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .git-credentials .htpasswd \
.s3cfg .boto .dockercfg .terraformrc .vault-token .vault_pass .token .secret .credentials .claude.json .sentryclirc \
credentials kubeconfig wp-config.php`;
/** Where one framework or tool keeps its keys. */
const OTHER_NAMES = `key.properties keystore.properties signing.properties sentry.properties local.properties \
local.settings.json local_settings.py credentials.tfrc.json cypress.env.json http-client.private.env.json kaggle.json \
oauth_creds.json cookies.txt k3s.yaml admin.conf talosconfig rclone.conf auth.toml .dockerconfigjson .erlang.cookie \
.renviron .authinfo .htdigest .mylogin.cnf .pg_service.conf secring.gpg mise.local.toml .mise.local.toml`;

const KEY_FILE =
  /\.(pem|key|p8|p12|pkcs12|pfx|ppk|jks|bks|snk|keystore|kdbx|keytab|ovpn|publishsettings)(\.(json|backup|bak|old))?$/;
const SETTINGS_FILE = /\.(tfvars|tfstate|secrets?|token|kubeconfig)(\.(json|ya?ml|backup|bak|old))?$/;
const SECRET_WORD = /(^|[._-])(secrets?|credentials?|passwords?|service[_-]?account(.?key)?|(api|private)[_-]?keys?)$/;
const DATA_EXTENSION =
  /([._-](local|dev|prod|production|staging))?\.(json|ya?ml|toml|ini|txt|xml|csv|properties|exs|db|enc|plist|xcconfig)$/;
const OTHER_FORMS = [
  /^\.(env|envrc|dev\.vars)[._-]|\.env$/,
  /^id_(rsa|dsa|ecdsa|ed25519)|^ssh_host_.*key$|_(rsa|ed25519|history)$/,
  /^client_secret.*\.json$|^(access[_-]?)?token\.(json|txt)$|firebase-adminsdk.*\.json$|\.postman_environment\.json$/,
  /^kube-?config([._-]\w+)?\.(ya?ml|conf|json)$|^kubeconfig[_-]\w+$|[_-]kubeconfig(\.ya?ml)?$/,
  /^\.?vault[_-]?pass(word)?(\.txt)?$|\.decrypt\.private\.php$|\.pubxml\.user$/,
];
/** Names that say too little without their folder. */
const IN_ITS_FOLDER = /\/(\.kamal\/secrets[\w.-]*|\.bundle\/config|app\/etc\/env\.php|config\/parameters\.ya?ml)$/;
/** Composer keeps its logins in `auth.json`, and translators the words of a login page. */
const TRANSLATIONS = /\/(locales?|i18n|lang|translations|messages)\//;
const PUBLIC_NAME =
  /[._-](example|sample|template|tmpl|dist|defaults|schema)(\.\w+)?$|^(example|sample)\.|\.(pub|d\.ts)$/;
const CERTIFICATES = "ca.pem cacert.pem cert.pem chain.pem fullchain.pem ca-bundle.pem";

/** What a glob is tried against where there are no files to try. */
export const TYPICAL_SECRETS = `${COMMON_NAMES} .env.local .env.production .env.development prod.env id_rsa id_ed25519 \
server.pem server.key secrets.json secrets.yaml credentials.json terraform.tfstate`;

/** Takes a file's name, or its path where that is known. */
export function isSecretName(path: string): boolean {
  const lower = path.toLowerCase();
  const name = basename(lower);
  if (name.length > 255 || !(hasSecretForm(name) || IN_ITS_FOLDER.test(lower))) return false;
  return (
    !PUBLIC_NAME.test(name) && !isListed(name, CERTIFICATES) && !(name === "auth.json" && TRANSLATIONS.test(lower))
  );
}

function hasSecretForm(name: string): boolean {
  if (name === "auth.json" || isListed(name, COMMON_NAMES) || isListed(name, OTHER_NAMES)) return true;
  const extension = DATA_EXTENSION.exec(name);
  if (extension && SECRET_WORD.test(name.slice(0, extension.index))) return true;
  return KEY_FILE.test(name) || SETTINGS_FILE.test(name) || OTHER_FORMS.some((form) => form.test(name));
}
