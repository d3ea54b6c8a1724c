import 'core-js/modules/es.math.sum-precise.js'
import 'core-js/modules/es.math.f16round.js'
import 'core-js/modules/es.data-view.get-float16.js'
import 'core-js/modules/es.data-view.set-float16.js'
