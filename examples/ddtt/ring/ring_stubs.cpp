// The stubs of RING.GRA. A stub is called only when its required keywords are set.
#include <assay/ddtt.hpp>

#include "ring.hpp"

static Ring* ring_of(Kwd_List& param) { return static_cast<Ring*>(param.getPtr("RING")); }

APIRET _export CreateRing(Kwd_List& param) {
  param.set("RING", IString(new Ring(param.getUnsigned("CAPACITY"))));
  return 0;
}

APIRET _export Push(Kwd_List& param) {
  param.set("STORED", ring_of(param)->push(param["TEXT"].str()));
  return 0;
}

APIRET _export Pop(Kwd_List& param) {
  Ring* ring = ring_of(param);
  if (ring->size() == 0) {
    param.files()->out1 << "the ring of " << param.alias() << " is empty";
    return 1;
  }
  param.set("OLDEST", ring->pop());
  param.set("LEFT", ring->size());
  return 0;
}

APIRET _export DestroyRing(Kwd_List& param) {
  delete ring_of(param);
  param.unset("RING");
  return 0;
}
