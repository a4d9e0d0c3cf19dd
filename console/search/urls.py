from django.urls import path

from console.search import views

urlpatterns = [
    path("search/", views.form, name="search"),
    path("search/<id:search_id>/", views.results, name="search_results"),
    path("search/<id:search_id>/count/", views.count, name="search_count"),
    path("search/<id:search_id>/versions/<id:version_id>/", views.snippet, name="search_snippet"),
]
