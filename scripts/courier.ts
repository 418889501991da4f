// dist/hook/courier.cjs. The hook starts it on a joined machine, with the home as its argument.
import { locateHome } from "../src/base/config/home.ts";
import { runCourier } from "../src/wire/courier/courier.ts";

void runCourier(locateHome(process.argv[2]), __dirname).then(() => process.exit(0));
