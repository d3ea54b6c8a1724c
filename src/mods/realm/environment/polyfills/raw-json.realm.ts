import 'core-js/modules/es.json.is-raw-json.js'
import 'core-js/modules/es.json.raw-json.js'
import 'core-js/modules/es.json.parse.js'
import 'core-js/modules/es.json.stringify.js'
