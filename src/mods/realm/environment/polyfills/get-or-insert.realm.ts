import 'core-js/modules/es.map.get-or-insert.js'
import 'core-js/modules/es.map.get-or-insert-computed.js'
import 'core-js/modules/es.weak-map.get-or-insert.js'
import 'core-js/modules/es.weak-map.get-or-insert-computed.js'
