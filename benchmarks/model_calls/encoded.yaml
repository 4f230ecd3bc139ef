# Tools that a strict mode's codec encodes, laid out as in widened.yaml.

- name: search_issues
  description: Find issues in a repository.
  target: openai-strict
  shows: Optional keys
  codes: [null-for-absent]
  schema:
    type: object
    properties:
      repo: {type: string, description: As owner/name.}
      author: {type: string, description: Only issues opened by this user.}
      label: {type: string, description: Only issues with this label.}
      state: {type: string, enum: [open, closed]}
      limit: {type: integer, description: The most results to return.}
    required: [repo]
  tasks:
    - ["List the issues of acme/api.", {repo: acme/api}]
    - ["Which issues did dana open in acme/web? Any state.", {repo: acme/web, author: dana}]
    - ["Closed issues in acme/cli.", {repo: acme/cli, state: closed}]
    - ["Ten issues labelled bug in acme/api.", {repo: acme/api, label: bug, limit: 10}]
    - ["Open issues by lee in acme/docs.", {repo: acme/docs, author: lee, state: open}]
    - ["Issues with the label security in acme/auth.", {repo: acme/auth, label: security}]

- name: read_log
  description: Read the end of a service's log.
  target: openai-strict
  shows: Optional keys
  codes: [null-for-absent]
  schema:
    type: object
    properties:
      service: {type: string}
      lines: {type: integer, default: 100}
      level: {type: string, enum: [debug, info, error], default: info}
      follow: {type: boolean, default: false, description: Keep streaming new lines.}
      grep: {type: string, description: Keep only lines with this text.}
    required: [service]
    additionalProperties: false
  tasks:
    - ["Show the log of nginx.", {service: nginx}]
    - ["The last 20 lines from redis.", {service: redis, lines: 20}]
    - ["Stream the log of worker.", {service: worker, follow: true}]
    - ["Lines with 'timeout' in the log of gateway.", {service: gateway, grep: timeout}]
    - ["Read the log of postgres at level debug.", {service: postgres, level: debug}]
    - ["The last 50 lines of cron that contain 'exit'.", {service: cron, lines: 50, grep: exit}]

- name: create_task
  description: Add a task to the board.
  target: openai-strict
  shows: Optional keys that may be null
  codes: [boxed]
  schema:
    type: object
    properties:
      title: {type: string, title: Title}
      assignee: {anyOf: [{type: string}, {type: "null"}], default: null, title: Assignee, description: A user name.}
      points: {anyOf: [{type: integer}, {type: "null"}], default: null, title: Points, description: The estimate.}
      tags: {anyOf: [{type: array, items: {type: string}}, {type: "null"}], default: null, title: Tags}
    required: [title]
  tasks:
    - ["Add the task 'Fix login'.", {title: Fix login}]
    - ["Add 'Write docs' for alice.", {title: Write docs, assignee: alice}]
    - ["Add 'Update logo', worth 3 points.", {title: Update logo, points: 3}]
    - ["Add 'Tune cache' with the tags perf and db.", {title: Tune cache, tags: [perf, db]}]
    - ["Give omar the new task 'Audit keys', 5 points.", {title: Audit keys, assignee: omar, points: 5}]
    - ["Add 'Plan launch' and assign it to mei.", {title: Plan launch, assignee: mei}]

- name: update_contact
  description: Change a contact. Fields that are left out stay as they are.
  target: openai-strict
  shows: Optional keys that may be null
  codes: [boxed]
  schema:
    type: object
    properties:
      id: {type: integer}
      phone: {type: [string, "null"], description: Null removes the number.}
      company: {type: [string, "null"], description: Null removes the company.}
    required: [id]
  tasks:
    - ["Set the phone of contact 12 to 555-0101.", {id: 12, phone: 555-0101}]
    - ["Remove the phone number of contact 7.", {id: 7, phone: null}]
    - ["Contact 31 now works at Initech.", {id: 31, company: Initech}]
    - ["Change the company of contact 4 to Globex.", {id: 4, company: Globex}]
    - ["Clear the company of contact 90, and set the phone to 555-0188.", {id: 90, phone: 555-0188, company: null}]
    - ["Remove the company from contact 15.", {id: 15, company: null}]

- name: run_container
  description: Start a container from an image.
  target: openai-strict
  shows: Map as pairs
  codes: [pairs]
  schema:
    type: object
    properties:
      image: {type: string}
      env: {type: object, additionalProperties: {type: string}, description: Environment variables.}
    required: [image, env]
  tasks:
    - ["Run nginx with MODE=prod.", {image: nginx, env: {MODE: prod}}]
    - ["Start postgres with PGUSER=app and PGPORT=5433.", {image: postgres, env: {PGUSER: app, PGPORT: "5433"}}]
    - ["Run redis with TZ set to UTC.", {image: redis, env: {TZ: UTC}}]
    - ["Run alpine with no variables.", {image: alpine, env: {}}]
    - ["Start node, where LOG is debug.", {image: node, env: {LOG: debug}}]
    - ["Start python with LANG=C and HOME=/tmp.", {image: python, env: {LANG: C, HOME: /tmp}}]

- name: insert_document
  description: Store one document in a collection.
  target: openai-strict
  shows: JSON text
  codes: [json-text]
  schema:
    type: object
    properties:
      collection: {type: string}
      document: {type: object, description: The fields to store.}
    required: [collection, document]
  tasks:
    - ["Add to users a document with name Ida and age 31.", {collection: users, document: {name: Ida, age: 31}}]
    - ["Store sku A7 with price 9.5 in products.", {collection: products, document: {sku: A7, price: 9.5}}]
    - ["Put a document with city Rome into places.", {collection: places, document: {city: Rome}}]
    - ["In flags, store a document whose field active is true.", {collection: flags, document: {active: true}}]
    - ["Add to books: title Emma, year 1815.", {collection: books, document: {title: Emma, year: 1815}}]
    - ["Add to cars a document with make Fiat and doors 3.", {collection: cars, document: {make: Fiat, doors: 3}}]

- name: set_config
  description: Set one setting of the editor.
  target: openai-strict
  shows: JSON text
  codes: [json-text]
  schema:
    type: object
    properties:
      key: {type: string}
      value: {description: The setting's new value.}
    required: [key, value]
  tasks:
    - ["Set theme to dark.", {key: theme, value: dark}]
    - ["Set fontSize to 14.", {key: fontSize, value: 14}]
    - ["Set language to german.", {key: language, value: german}]
    - ["Set autoSave to true.", {key: autoSave, value: true}]
    - ["Set rulers to the list 80, 120.", {key: rulers, value: [80, 120]}]
    - ["Set tabWidth to 2.", {key: tabWidth, value: 2}]

- name: track_event
  description: Record an analytics event. Any further property is stored with it.
  target: openai-strict
  shows: Other fields
  codes: [other-fields]
  schema:
    type: object
    properties:
      event: {type: string, description: The event's name.}
      user: {type: string}
    required: [event, user]
    additionalProperties: {type: string}
  tasks:
    - ["Record the event login for user u1.", {event: login, user: u1}]
    - ["Record signup for user u7, with plan set to pro.", {event: signup, user: u7, plan: pro}]
    - ["Record export for user u3, with format set to csv.", {event: export, user: u3, format: csv}]
    - ["Track purchase by user u9, with currency EUR and coupon SPRING.", {event: purchase, user: u9, currency: EUR, coupon: SPRING}]
    - ["Track share by user u2, where the property network is mastodon.", {event: share, user: u2, network: mastodon}]
    - ["Record the event logout for user u5.", {event: logout, user: u5}]

- name: sort_table
  description: Sort a table and show a range of its rows.
  target: openai-strict
  shows: Tuple
  codes: [tuple]
  schema:
    type: object
    properties:
      order:
        type: array
        description: The column and the direction.
        prefixItems: [{type: string}, {type: string, enum: [asc, desc]}]
        minItems: 2
        maxItems: 2
      rows:
        type: array
        description: The first row and the last.
        prefixItems: [{type: integer}, {type: integer}]
        minItems: 2
        maxItems: 2
    required: [order, rows]
  tasks:
    - ["Rows 1 to 10 by price, highest first.", {order: [price, desc], rows: [1, 10]}]
    - ["Sort by name from A to Z, and show rows 20 to 40.", {order: [name, asc], rows: [20, 40]}]
    - ["Rows 5 to 8 by age, ascending.", {order: [age, asc], rows: [5, 8]}]
    - ["By date, descending, rows 100 through 150.", {order: [date, desc], rows: [100, 150]}]
    - ["Show rows 3 to 6, lowest score first.", {order: [score, asc], rows: [3, 6]}]
    - ["Largest size first, rows 11 to 30.", {order: [size, desc], rows: [11, 30]}]

- name: git_branch
  description: Create, delete or merge a branch.
  target: openai-strict
  shows: Root union under a key
  codes: [wrapped]
  schema:
    oneOf:
      - type: object
        properties:
          op: {const: create}
          name: {type: string}
          start: {type: string, description: The branch to start from.}
        required: [op, name, start]
      - type: object
        properties: {op: {const: delete}, name: {type: string}}
        required: [op, name]
      - type: object
        properties: {op: {const: merge}, source: {type: string}, into: {type: string}}
        required: [op, source, into]
  tasks:
    - ["Make a branch hotfix off main.", {op: create, name: hotfix, start: main}]
    - ["Get rid of the branch old-ui.", {op: delete, name: old-ui}]
    - ["Merge dev into main.", {op: merge, source: dev, into: main}]
    - ["Bring the branch search into release.", {op: merge, source: search, into: release}]
    - ["Delete the branch spike.", {op: delete, name: spike}]
    - ["Start a branch docs from dev.", {op: create, name: docs, start: dev}]

- name: http_post
  description: Send a POST request.
  target: openai-strict
  shows: Branch under a key
  codes: [wrapped]
  schema:
    type: object
    properties:
      path: {type: string}
      body:
        description: Plain text, or an object to send as JSON.
        anyOf: [{type: string}, {type: object}]
    required: [path, body]
  tasks:
    - ["Post the text 'hello' to /echo.", {path: /echo, body: hello}]
    - ["Post an object with name Kim to /users.", {path: /users, body: {name: Kim}}]
    - ["Post JSON with count 3 to /stock.", {path: /stock, body: {count: 3}}]
    - ["Send /jobs an object whose id is 8 and whose state is done.", {path: /jobs, body: {id: 8, state: done}}]
    - ["Send the plain text 'all good' to /status.", {path: /status, body: all good}]
    - ["Post the text 'restart' to /admin.", {path: /admin, body: restart}]

- name: list_articles
  description: List articles, a page at a time.
  target: anthropic-strict
  shows: Renamed keys
  codes: [key-renamed]
  schema:
    type: object
    properties:
      "filter[author]": {type: string}
      "page[size]": {type: integer, description: Articles to a page.}
      "page[number]": {type: integer}
  tasks:
    - ["Articles by okafor.", {"filter[author]": okafor}]
    - ["Show page 3 of the articles.", {"page[number]": 3}]
    - ["Articles by silva, 25 to a page.", {"filter[author]": silva, "page[size]": 25}]
    - ["Page 2, with 50 articles to a page.", {"page[size]": 50, "page[number]": 2}]
    - ["Page 4 of what chen wrote.", {"filter[author]": chen, "page[number]": 4}]
    - ["Go to page 9.", {"page[number]": 9}]

- name: export_video
  description: Render the project as a video file.
  target: gemini-openapi
  shows: Labels
  codes: [labelled]
  schema:
    type: object
    properties:
      height: {type: integer, enum: [480, 720, 1080, 2160], description: In pixels.}
      fps: {type: integer, enum: [24, 30, 60], default: 30}
      suffix: {type: string, enum: ["", _draft, _final], description: Added to the file name.}
    required: [height]
  tasks:
    - ["Export at 720p.", {height: 720}]
    - ["Export at 1080p and 60 frames a second.", {height: 1080, fps: 60}]
    - ["Export at 480p with the suffix _draft.", {height: 480, suffix: _draft}]
    - ["Export in 4K at 24 fps.", {height: 2160, fps: 24}]
    - ["Export at 1080p, with the suffix set to empty.", {height: 1080, suffix: ""}]
    - ["Render 720p at 24 frames a second.", {height: 720, fps: 24}]

- name: create_folders
  description: Create a folder and the folders inside it.
  target: anthropic-strict
  shows: Recursion as JSON text
  codes: [json-text]
  schema:
    type: object
    $defs:
      Folder:
        type: object
        properties:
          name: {type: string}
          children: {type: array, items: {$ref: "#/$defs/Folder"}, default: []}
        required: [name]
    properties:
      folder: {$ref: "#/$defs/Folder"}
    required: [folder]
  tasks:
    - ["Create an empty folder tmp.", {folder: {name: tmp}}]
    - ["Create src with lib inside it.", {folder: {name: src, children: [{name: lib}]}}]
    - ["Create docs, which holds api and guides.", {folder: {name: docs, children: [{name: api}, {name: guides}]}}]
    - ["Create media with the subfolders audio and video.", {folder: {name: media, children: [{name: audio}, {name: video}]}}]
    - ["Create app, with ui in it, and icons in ui.", {folder: {name: app, children: [{name: ui, children: [{name: icons}]}]}}]
    - ["Create tests with unit inside it.", {folder: {name: tests, children: [{name: unit}]}}]

- name: rate_product
  description: Leave a rating for a product.
  target: anthropic-strict
  shows: Bounds restated
  codes: [keyword-dropped]
  schema:
    type: object
    properties:
      product: {type: string}
      rating: {type: integer, minimum: 1, maximum: 7}
      confidence: {type: number, minimum: 0, maximum: 1}
    required: [product, rating]
  tasks:
    - ["Give the product kettle the best rating possible.", {product: kettle, rating: 7}]
    - ["Give the product toaster the worst rating possible.", {product: toaster, rating: 1}]
    - ["Give the product lamp the top rating.", {product: lamp, rating: 7}]
    - ["Rate the product desk 4; I am 80% sure.", {product: desk, rating: 4, confidence: 0.8}]
    - ["Rate the product chair 6.", {product: chair, rating: 6}]
    - ["Rate the product sofa 2, with 50% confidence.", {product: sofa, rating: 2, confidence: 0.5}]

- name: ping
  description: Check that the server is up.
  target: openai-strict
  shows: No parameters
  codes: [encoded]
  schema: {type: object, properties: {}}
  tasks:
    - ["Is the server alive?", {}]
    - ["Ping it, and be quick.", {}]
    - ["Check whether the server responds.", {}]
