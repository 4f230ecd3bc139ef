# Tools that a widening target rewrites. A task is a request and the arguments that it means.
# `shows` names the rewrite that the tool is here for, and `codes` the changes that toolwire must make to it.
# Every third task of a tool is held out, so add new ones at the end.

- name: browser_action
  description: Do one thing in the open browser tab.
  target: moonshot
  shows: Root union, closed variants
  codes: [root-flattened]
  schema:
    type: object
    oneOf:
      - properties:
          action: {const: open}
          url: {type: string, description: The address to load.}
        required: [action, url]
        additionalProperties: false
      - properties:
          action: {const: fill}
          selector: {type: string, description: A CSS selector.}
          text: {type: string, description: What to type.}
        required: [action, selector, text]
        additionalProperties: false
      - properties:
          action: {const: click}
          selector: {type: string, description: A CSS selector.}
          double: {type: boolean, default: false}
        required: [action, selector]
        additionalProperties: false
  tasks:
    - ["Go to https://example.org/login.", {action: open, url: "https://example.org/login"}]
    - ["Type 'maria' into #user.", {action: fill, selector: "#user", text: maria}]
    - ["Double-click .row.", {action: click, selector: .row, double: true}]
    - ["Press the button #submit.", {action: click, selector: "#submit"}]
    - ["Double-click #logo.", {action: click, selector: "#logo", double: true}]
    - ["Put 'red shoes' in the box #search.", {action: fill, selector: "#search", text: red shoes}]

- name: attachments
  description: Work with the files attached to a ticket.
  target: moonshot
  shows: Root union, open variants
  codes: [root-flattened]
  schema:
    $defs:
      List:
        type: object
        properties:
          op: {const: list, type: string}
          ticket: {type: integer, description: The ticket's number.}
        required: [op, ticket]
      Rename:
        type: object
        properties:
          op: {const: rename, type: string}
          file_id: {type: string}
          new_name: {type: string, description: The file name to give it.}
        required: [op, file_id, new_name]
      Delete:
        type: object
        properties:
          op: {const: delete, type: string}
          file_id: {type: string}
          purge: {type: boolean, default: false, description: Skip the recycle bin.}
        required: [op, file_id]
    oneOf: [{$ref: "#/$defs/List"}, {$ref: "#/$defs/Rename"}, {$ref: "#/$defs/Delete"}]
  tasks:
    - ["Which files are on ticket 482?", {op: list, ticket: 482}]
    - ["Call file f-19 'budget.pdf' from now on.", {op: rename, file_id: f-19, new_name: budget.pdf}]
    - ["Show the attachments of ticket 77.", {op: list, ticket: 77}]
    - ["Remove file f-203.", {op: delete, file_id: f-203}]
    - ["Delete f-8 for good, without the recycle bin.", {op: delete, file_id: f-8, purge: true}]
    - ["Rename f-51 to notes.txt.", {op: rename, file_id: f-51, new_name: notes.txt}]

- name: set_device
  description: Change a device in the house.
  target: moonshot
  shows: Root union, a field that differs by variant
  codes: [root-flattened]
  schema:
    type: object
    anyOf:
      - properties:
          device: {const: lamp}
          value: {type: integer, minimum: 0, maximum: 100, description: Brightness in percent.}
        required: [device, value]
      - properties:
          device: {const: fan}
          value: {type: string, enum: [slow, medium, fast]}
        required: [device, value]
      - properties:
          device: {const: door}
          value: {type: boolean, description: True locks it.}
        required: [device, value]
  tasks:
    - ["Dim the lamp to a quarter.", {device: lamp, value: 25}]
    - ["Run the fan at top speed.", {device: fan, value: fast}]
    - ["Unlock the door.", {device: door, value: false}]
    - ["Lock the door.", {device: door, value: true}]
    - ["Switch the lamp off.", {device: lamp, value: 0}]
    - ["Put the fan on its lowest setting.", {device: fan, value: slow}]

- name: get_weather
  description: The forecast for a place.
  target: anthropic
  shows: Root union, alternative required fields
  codes: [root-flattened]
  schema:
    type: object
    properties:
      city: {type: string}
      postcode: {type: string}
      lat: {type: number}
      lon: {type: number}
      days: {type: integer, default: 1, description: How many days ahead.}
    oneOf: [{required: [city]}, {required: [postcode]}, {required: [lat, lon]}]
  tasks:
    - ["What is the weather in Lisbon?", {city: Lisbon}]
    - ["A forecast of five days for 48.1 north, 11.6 east.", {lat: 48.1, lon: 11.6, days: 5}]
    - ["Three days of weather for postcode 10115.", {postcode: "10115", days: 3}]
    - ["Will it rain at postcode 94110?", {postcode: "94110"}]
    - ["The next 7 days in Oslo, please.", {city: Oslo, days: 7}]
    - ["The weather at latitude 35.7, longitude 139.7.", {lat: 35.7, lon: 139.7}]

- name: create_shipment
  description: Book a parcel between two places.
  target: moonshot
  shows: References and allOf merged
  codes: [ref-inlined, allof-merged]
  schema:
    type: object
    $defs:
      Place:
        type: object
        properties:
          city: {type: string}
          country: {type: string, description: "Two capital letters, as in ISO 3166."}
        required: [city, country]
    properties:
      origin: {$ref: "#/$defs/Place", type: object, description: Where it is picked up.}
      destination:
        allOf:
          - $ref: "#/$defs/Place"
          - properties: {signature: {type: boolean, default: false, description: Someone must sign for it.}}
    required: [origin, destination]
  tasks:
    - ["Ship from Lyon, France to Turin, Italy.", {origin: {city: Lyon, country: FR}, destination: {city: Turin, country: IT}}]
    - ["Send it from Berlin to Madrid, and have it signed for.", {origin: {city: Berlin, country: DE}, destination: {city: Madrid, country: ES, signature: true}}]
    - ["A parcel to Tokyo from Paris.", {origin: {city: Paris, country: FR}, destination: {city: Tokyo, country: JP}}]
    - ["Deliver to Toronto from Boston.", {origin: {city: Boston, country: US}, destination: {city: Toronto, country: CA}}]
    - ["From Oslo to Dublin, signature needed.", {origin: {city: Oslo, country: "NO"}, destination: {city: Dublin, country: IE, signature: true}}]
    - ["Ship from Milan to Hamburg against a signature.", {origin: {city: Milan, country: IT}, destination: {city: Hamburg, country: DE, signature: true}}]

- name: notify
  description: Send a short message to someone.
  target: moonshot
  shows: Union below the root
  codes: [hoisted]
  schema:
    type: object
    properties:
      text: {type: string}
      to:
        type: object
        description: Who gets it.
        oneOf:
          - {properties: {email: {type: string}}, required: [email]}
          - {properties: {phone: {type: string}}, required: [phone]}
          - {properties: {channel: {type: string, description: A chat channel's name.}}, required: [channel]}
    required: [text, to]
  tasks:
    - ["Tell ana@example.org 'Build passed'.", {text: Build passed, to: {email: ana@example.org}}]
    - ["Text 'On my way' to +15550142.", {text: On my way, to: {phone: "+15550142"}}]
    - ["Post 'Lunch is here' in the channel general.", {text: Lunch is here, to: {channel: general}}]
    - ["Say 'Deploy done' in the channel ops.", {text: Deploy done, to: {channel: ops}}]
    - ["Mail 'Invoice paid' to bo@example.com.", {text: Invoice paid, to: {email: bo@example.com}}]
    - ["Send 'Call me' to the number +15550177.", {text: Call me, to: {phone: "+15550177"}}]

- name: format_text
  description: Set the look of the selected text.
  target: moonshot
  shows: Types completed and split
  codes: [type-completed, type-split]
  schema:
    type: object
    properties:
      indent: {enum: [2, 4, 8, tab], description: "Spaces to a level, or a tab."}
      align: {enum: [left, center, right]}
      size: {minimum: 6, description: In points.}
  tasks:
    - ["Indent by four spaces.", {indent: 4}]
    - ["Indent with tabs, and centre the text.", {indent: tab, align: center}]
    - ["Make it 14 points with an indent of two spaces.", {indent: 2, size: 14}]
    - ["Set the size to twelve points.", {size: 12}]
    - ["Right-align it and indent by 8.", {indent: 8, align: right}]
    - ["Use a tab to indent.", {indent: tab}]

- name: schedule_backup
  description: Plan when a database is backed up.
  target: llama.cpp
  shows: Keywords restated
  codes: [keyword-dropped]
  schema:
    type: object
    properties:
      database: {type: string}
      start: {type: string, format: date-time, description: "The first run, in UTC."}
      repeat: {type: string, enum: [daily, weekly]}
      weekday: {type: string, enum: [mon, tue, wed, thu, fri, sat, sun]}
    required: [database]
    if: {properties: {repeat: {const: weekly}}, required: [repeat]}
    then: {required: [weekday]}
  tasks:
    - ["Back up the database orders on 3 March 2027 at 14:00.", {database: orders, start: "2027-03-03T14:00:00Z"}]
    - ["Back up the database users every Friday.", {database: users, repeat: weekly, weekday: fri}]
    - ["Back up the database logs each Monday.", {database: logs, repeat: weekly, weekday: mon}]
    - ["Back up the database billing every day.", {database: billing, repeat: daily}]
    - ["Back up the database crm daily, from 1 June 2027 at 02:30.", {database: crm, start: "2027-06-01T02:30:00Z", repeat: daily}]
    - ["Back up the database shop once, on 9 May 2027 at 23:15.", {database: shop, start: "2027-05-09T23:15:00Z"}]

- name: list_messages
  description: List the messages in a mail folder.
  target: anthropic
  shows: Refused names left out
  codes: [property-left-out]
  schema:
    type: object
    properties:
      folder: {type: string}
      $top: {type: integer, description: The most messages to return.}
      $search: {type: string, description: Words that a message must contain.}
    required: [folder]
    additionalProperties: false
  tasks:
    - ["List the folder inbox.", {folder: inbox}]
    - ["Show 5 messages from the folder archive.", {folder: archive, $top: 5}]
    - ["Look for 'refund' in the folder support.", {folder: support, $search: refund}]
    - ["Find messages about 'invoice' in the folder inbox.", {folder: inbox, $search: invoice}]
    - ["At most 3 messages with 'visa' in the folder travel.", {folder: travel, $top: 3, $search: visa}]
    - ["Give me 20 messages of the folder sent.", {folder: sent, $top: 20}]

- name: add_marker
  description: Put a marker on the map.
  target: llama.cpp
  shows: Tuple restated
  codes: [keyword-translated]
  schema:
    type: object
    properties:
      position:
        type: array
        prefixItems: [{type: number, description: Longitude}, {type: number, description: Latitude}]
        items: false
      label: {type: string, description: The text beside it.}
      color: {type: string}
    required: [position, label]
  tasks:
    - ["Mark 'Camp' at longitude 7.5, latitude 46.2.", {position: [7.5, 46.2], label: Camp}]
    - ["Mark 'Hotel' at latitude 41.9, longitude 12.5.", {position: [12.5, 41.9], label: Hotel}]
    - ["Mark 'Pier' at latitude 53.5, longitude 9.9.", {position: [9.9, 53.5], label: Pier}]
    - ["A red marker 'Start' at longitude 2.3, latitude 48.8.", {position: [2.3, 48.8], label: Start, color: red}]
    - ["Put 'Well' at 31.2 north, 29.9 east.", {position: [29.9, 31.2], label: Well}]
    - ["A blue marker 'Lake' at longitude 8.6, latitude 47.3.", {position: [8.6, 47.3], label: Lake, color: blue}]
