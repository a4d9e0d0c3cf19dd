from django.urls import path

from console.links import views

urlpatterns = [
    path("stores/<id:store_id>/memories/<id:memory_id>/links/", views.backlinks, name="backlinks"),
    path("stores/<id:store_id>/health/links/", views.broken, name="broken_links"),
    path("stores/<id:store_id>/health/unlisted/", views.unlisted, name="unlisted_memories"),
]
