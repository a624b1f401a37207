import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findSecrets, redact } from '../../src/common/redact/redact.js';
import { plantedSecrets } from '../support/secrets.js';

const keyFence = (edge) => `-----${edge} OPENSSH ${'PRIVATE'} KEY-----`;
const keyLine = 'b3BlbnNzaC1rZXktdjEAAAAA'.repeat(3);

describe('redaction', () => {
  it.each(plantedSecrets)('replaces a planted $kind wherever it stands', ({ kind, text, value }) => {
    for (const around of [text, `see:\r\n${text}\r\nthanks`, JSON.stringify({ output: `first\n${text}\nlast` })]) {
      const redacted = redact(around);
      expect(redacted).not.toContain(value);
      expect(redacted).toContain(`[REDACTED:${kind}]`);
      expect(findSecrets(around)).toEqual([{ kind }]);
      expect(findSecrets(redacted)).toEqual([]);
    }
  });

  it.each([
    ['PGPASSWORD=postgres psql -h db', 'PGPASSWORD=# psql -h db'],
    ['export DB_PASS="two words"', 'export DB_PASS="#"'],
    [
      'PASSWORD=ab;c9d make; TOKEN=abc;make all; Pwd=a1;User Id=sa',
      'PASSWORD=# make; TOKEN=#;make all; Pwd=#;User Id=sa',
    ],
    ['PASSWORD_ADMIN=swordfish API_KEYS=ab12cd34,ef56gh78', 'PASSWORD_ADMIN=# API_KEYS=#'],
    ['secret: >-\n  ab12cd34\n  ef56gh78\nport: 1', 'secret: >-\n  #\nport: 1'],
    [`token是${'9f86d081'.repeat(4)}，试试`, 'token是#，试试'],
    [`curl https://rpc.example.org/v3/${'9f86d081'.repeat(4)}`, 'curl https://rpc.example.org/v3/#'],
    ['nenosiri ni Kw4!zulu&Tx, asante', 'nenosiri ni #, asante'],
    ['try q7Rt2LmX9vBn4KpZ8w instead', 'try # instead'],
    ['PASSWORD=a&b,c)d make', 'PASSWORD=# make'],
    ['db:\r\n  password: swordfish\r\n', 'db:\r\n  password: #\r\n'],
    ["const apiKey = 'abcd1234efgh';", "const apiKey = '#';"],
    ['{"password":"a\\"b","user":"x"}', '{"password":"#","user":"x"}'],
    ['http://localhost/?access_token=abc123def&page=2', 'http://localhost/?access_token=#&page=2'],
    ['redis://:p@ss1@cache:6379', 'redis://:#@cache:6379'],
    ['docker login -u me -p swordfish', 'docker login -u me -p #'],
    ['redis-cli -h cache -a swordfish ping', 'redis-cli -h cache -a # ping'],
    ['curl -s \\\n  -u me:swordfish localhost', 'curl -s \\\n  -u me:# localhost'],
    ["CREATE USER app WITH PASSWORD 'swordfish';", "CREATE USER app WITH PASSWORD '#';"],
    ['machine host login me password swordfish', 'machine host login me password #'],
    ['the secret password is hunter22', 'the secret password is #'],
    ['key: "run PASSWORD=abc now"', 'key: "run PASSWORD=# now"'],
    ['PASSWORD=correct.horse DB_PASSWORD_PROD=Tr0ub(3)x API_KEY_2=abc', 'PASSWORD=# DB_PASSWORD_PROD=# API_KEY_2=#'],
    ['AWS_SECRET_ACCESS_KEY=/Jalr9XU/bPxRfi', 'AWS_SECRET_ACCESS_KEY=#'],
    ['password: swordfish # staging', 'password: # # staging'],
    ['**Password:** hunter22, API key: 0123abcd4567', '**Password:** #, API key: #'],
    ['my password is "two words"', 'my password is "#"'],
    ['{"auth": "dXNlcjpwYXNzd29yZDEy"}', '{"auth": "#"}'],
    ['postgres://app:ab/cd1@db/app', 'postgres://app:#@db/app'],
    ['echo swordfish | sudo -S ls', 'echo # | sudo -S ls'],
    ['openssl enc -pass pass:swordfish', 'openssl enc -pass pass:#'],
    ['josé.ruiz@example.com', '#'],
    ['My password is swordfish.', 'My password is #.'],
    ['the password for the staging db is hunter22, try it', 'the password for the staging db is #, try it'],
    ['パスワードは「hunter22」です', 'パスワードは「#」です'],
    ['Author: A <a.b+c@mail.example.org>', 'Author: A <#>'],
    [`${keyFence('BEGIN')}\n${keyLine}\n${keyLine}\nb3Bl`, '#'],
    [`${keyFence('BEGIN')}\n${keyLine}\nthat is all of it`, '#\nthat is all of it'],
    [`$ tail id\n${keyLine}\nAAA=\n${keyFence('END')}\ndone`, '$ tail id\n#\ndone'],
  ])('keeps what is around the secret in %j', (text, expected) => {
    expect(redact(text).replace(/\[REDACTED:[a-z-]+\]/g, '#')).toBe(expected);
  });

  it.each([
    'gh secret set DEPLOY --body #',
    "printf '%s' '#' | vercel env add DB production",
    'kubectl create secret generic db --from-literal=dsn=#',
    'docker login -u me --password-stdin <<< "#"',
    'htpasswd -b users admin #',
    'unzip -P # a.zip',
    '7z x -p# a.7z',
    'keytool -list -storepass #',
    'security unlock-keychain -p # build.keychain',
    'ldapsearch -x -w #',
    'smbclient //host/share -U admin%#',
    'http -a admin:# localhost',
    'twine upload -u me -p # dist/*',
    'sqlplus scott/#@orcl',
    "define('DB_PASSWORD', '#');",
    '- name: DB_PASSWORD\n  value: #',
    '{"name":"DB_PASSWORD","value":"#"}',
    '<add key="ApiKey" value="#"/>',
    'const password: string = "#"',
    'get(url, auth=("admin", "#"))',
    '| password | # |',
    'Password:\n#',
    'PASSWORD_ADMIN=# TOKEN_GITHUB=# API_KEYS=# SECRET_FOR_JWT=# TOKEN_WECHAT=#',
    '{"dbPasswordProd": "#", "apiKeyBilling": "#"}',
    '把密码改成#，然后重启',
    '账号密码是 # / #',
    'das Passwort für die Datenbank lautet #.',
    'mật khẩu mới là #',
    'пароль от базы теперь #',
    '#をパスワードに使って',
    'db:\n  password: |\n    #\n  port: 1',
    'api_keys:\n  - #\nport: 1',
    'app:#@tcp(db:3306)/shop',
    'app:#@db.internal:5432/shop',
    'redis-cli -h cache AUTH #',
    'redis-cli auth default # && ls',
    'aws ssm put-parameter --name /a/b --type SecureString --value #',
    'aws configure set aws_secret_access_key #',
    'rabbitmqctl add_user app #',
    'DBPASS=# psk="#"',
    'log in with admin / #',
    'the pw is #',
    'use # as the password',
    'пароль: #, senha: #, mot de passe : #',
  ])('finds the password at the mark in %j', (marked) => {
    expect(redact(marked.replaceAll('#', 'Zebra9kettle')).replace(/\[REDACTED:[a-z-]+\]/g, '#')).toBe(marked);
  });

  it.each(['cargo login', 'here is the key', 'cast send --private-key'])('finds hexadecimal after "%s"', (lead) => {
    expect(findSecrets(`${lead} ${'9f86d081'.repeat(4)}`)).toHaveLength(1);
  });

  it.each([
    "fields = ['password', 'email']; | token | the session's id |; const pw = await launch(); BYPASS=1",
    'gh secret set DEPLOY --body "$KEY" && zip -r out.zip dist && ssh-keygen -N "" -f id',
    'use sha256 for the key, and log in with google/github',
    'git clone git@github.com:acme/shop.git && git checkout 3f786850e387550fdab836ed7e6dc881de23001b',
    'npm install left-pad@1.2.3 @scope/pkg@2.0.0-beta.rc && cp logo@2x.png public/',
    'ssh -i key.pem deploy@build.example.com uptime; scp a deploy@build.example.com:/srv',
    'cat /tmp/550e8400-e29b-41d4-a716-446655440000/src/components/UserProfile/AvatarV2.tsx',
    'TOKEN=$GITHUB_TOKEN PASSWORD="$(pass show db)" API_KEY=<your-key> run --token "$TOKEN"',
    'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" postgres://app:$PGPASSWORD@db/app',
    'max_tokens=100 MAX_THINKING_TOKENS=10000 PWD=/srv/app',
    'AbstractSingletonProxyFactoryBean2ConfigurationV3Test.shouldParseHTTP2Headers',
    "SyntaxError: Unexpected token '}' and Unexpected token: punc",
    'FATAL: password authentication failed for user "app"; the password is incorrect',
    'interface Login { password: string; token: Token }',
    'const token = await readToken(); const secret = process.env.SECRET; password = form.password',
    '--- PASS: TestParse2 (0.00s)\n12 pass, 0 fail, pass=12',
    'docker login --password-stdin && mysql -u root -p shop && mkdir -p out',
    'docker run --name mysql -p 3306:3306 -u 1000:1000 mysql',
    'sort --key=2 && primary_key=id1234567 && PARTITION_KEY=tenant',
    `grep -r '${keyFence('BEGIN')}' .`,
    `PASSWORD= make; grep "PASSWORD=" .env && echo "ok"; sed 's/TOKEN=.*//' a`,
    'curl http://localhost:5173/node_modules/@scope/pkg; kubectl get secret db-credentials-production-01',
    '请重置密码，然后重新登录',
    '密码改成用bcrypt哈希, the password uses argon2id and SHA-256 since 3f78685 (PROJ-123, v1.2.3)',
    'PASSWORD_FILE=run/db1.txt PASSWORD_MIN_LENGTH=12 TOKEN_URL=https://a.example/oauth2 tokenizer=cl100k_base',
    'fix the token bug in commit 3f786850e387550fdab836ed7e6dc881de23001b, see loginFormV2 and e2e-login',
    `https://example.org/users/${'9f86d081'.repeat(4)} request id: q7Rt2LmX9vBn4KpZ8w`,
    'Texture2D* a; Int32! b; Repo#12; Logo@2x; Hello%20World1',
  ])('leaves %j alone', (text) => {
    expect(redact(text)).toBe(text);
  });

  it('finds a secret behind an unbroken run of megabytes', () => {
    const [{ text, kind }] = plantedSecrets;
    const run = `token=sk-${'aB3'.repeat(3_000_000)}`;
    expect(findSecrets(`${run} ${text}`)).toContainEqual({ kind });
  });

  it('changes nothing the second time', () => {
    const piece = fc.constantFrom(...plantedSecrets.map(({ text }) => text), 'password', 'token: ', 'ok', '$A');
    const gap = fc.constantFrom(' ', '\n', '; ', ' "', "' ", ' = ');
    fc.assert(
      fc.property(fc.array(fc.tuple(piece, gap), { maxLength: 5 }), (parts) => {
        const once = redact(parts.flat().join(''));
        expect(redact(once)).toBe(once);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});
