def coact_server(serve, orders, others):
    def answer(request):
        if "tools" not in request or request["tools"][0].get("type", "").startswith("computer"):
            return said(request, others.pop(0))
        next_order = orders.pop(0)
        return (
            said(request, next_order)
            if isinstance(next_order, str)
            else order(request, *next_order)
        )

    return serve(answer)
